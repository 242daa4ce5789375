/* Counts the bytes that requests hold, and decides who goes without when they run short. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/* An account that holds no more than this may use the part of the budget that is kept back. */
#define SMALL_ACCOUNT (UINT64_C(1) << 20)

/* `lock` guards `drawn` and `waiter`, and each account's `drawn`. */
typedef struct budget {
    uint64_t total;
    uint64_t kept_for_small;
    uint64_t drawn;
    const struct account *waiter;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} budget;

/* One request's share, for use by any of its threads. Start with {.source = the budget}. */
typedef struct account {
    budget *source;
    uint64_t drawn;
    _Atomic int64_t credit; /* drawn and not yet spent, so that small charges take no lock */
    atomic_bool oversized;  /* it was refused what even an idle budget could not give */
} account;

void budget_init(budget *memory, uint64_t total, uint64_t kept_for_small);
void budget_destroy(budget *memory);
uint64_t budget_drawn(budget *memory);

/* When the budget is short, the largest account that asks waits a while for others to finish or
 * fail, and the other large ones are refused at once, so one always gets on. Small accounts all
 * wait a moment: large requests start small, and may have taken what was kept back. */
bool account_charge(account *payer, uint64_t bytes);

/* For what the account can do without: it neither waits nor counts a refusal. */
bool account_charge_if_free(account *payer, uint64_t bytes);

void account_refund(account *payer, uint64_t bytes);

/* Gives back the unspent credit. */
void account_close(account *payer);
