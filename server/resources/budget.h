/* Counts the bytes that requests hold, and decides who goes without when they run short. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/* An account that holds no more than this may use the part of the budget that is kept back. */
constexpr uint64_t SMALL_ACCOUNT = 1 << 20;

/* `lock` guards `reserved`, `freed_to_heap` and `waiter`, and each account's `reserved`. */
typedef struct budget {
    uint64_t total;
    uint64_t only_for_small;
    uint64_t reserved;
    uint64_t freed_to_heap; /* since the budget last trimmed it */
    const struct account *waiter;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} budget;

/* One request's share, for use by any of its threads. Start with {.source = the budget}. */
typedef struct account {
    budget *source;
    uint64_t reserved;
    _Atomic int64_t unused; /* reserved and not yet charged, so that small charges take no lock */
    atomic_bool oversized;  /* it was refused what even an idle budget could not give */
} account;

void budget_init(budget *memory, uint64_t total, uint64_t only_for_small);

/* In the child of a fork, where the threads that waited are gone. */
void budget_forget_waiters(budget *memory);

void budget_destroy(budget *memory);
uint64_t budget_reserved(budget *memory);

/* When the budget is short, the largest account that asks waits a while for others to finish or
 * fail, and the other large ones are refused at once, so one always gets on. Small accounts all
 * wait a moment: large requests start small, and may have taken what was kept back. */
[[nodiscard]] bool account_charge(account *owner, uint64_t bytes);

/* For what the account can do without: it neither waits nor counts a refusal. */
[[nodiscard]] bool account_charge_if_free(account *owner, uint64_t bytes);

void account_uncharge(account *owner, uint64_t bytes);

/* The same for what was given back to malloc, and so may still be resident. */
void account_uncharge_heap(account *owner, uint64_t bytes);

/* Gives back the unused part of its reservation. */
void account_close(account *owner);

/* Returns the pages of malloc's freed blocks to the system. */
void trim_heap();
