/* Seeded random numbers, and random batches full of ties. */
#pragma once

#include "scenario.h"

void draw_seed(uint64_t seed);
uint64_t draw_bits();
size_t draw_below(size_t limit);
double draw_uniform();
double draw_normal();
bool draw_chance(double probability);
#define DRAW_FROM(...)                                                                             \
    ((const double[]){__VA_ARGS__}[draw_below(countof(((const double[]){__VA_ARGS__})))])

/* Each kind of mass but the first includes zeros. */
typedef enum masses { UNIT_MASSES, COUNTS, WEIGHTS, WEIGHTS_AND_COUNTS, MASS_KINDS } masses;

typedef struct recipe {
    cutline_task task;
    size_t rows, classes;
    size_t levels; /* how many values a score can take; 0 for any */
    bool logits;   /* scores of either sign, not probabilities */
    bool predictions;
    masses masses;
    size_t groups;
} recipe;

cutline_data draw_batch(recipe plan);

/* A few dozen rows at most, so that empty classes and ties are common. */
recipe draw_recipe(cutline_task task);

/* Seeds the generator and names the scenario, so that a failure can be repeated. */
void seeded_scenario(unsigned seed);
#define FOR_SEEDS(count)                                                                           \
    for (unsigned seed = 0; seed < (count) && (seeded_scenario(seed), true); seed++)

/* Every task in turn, for tests that hold for all. */
#define TASK_OF(seed) ((cutline_task)((seed) % 3))
