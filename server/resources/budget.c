/* Counts the bytes that requests hold. */
#include "server/resources/budget.h"

#include "server/resources/clock.h"

#define CREDIT_STEP (INT64_C(64) << 10)
#define SMALL_WAIT SECOND
#define LARGE_WAIT (5 * SECOND)

void budget_init(budget *memory, uint64_t total, uint64_t kept_for_small)
{
    *memory = (budget){.total = total, .kept_for_small = kept_for_small};
    pthread_mutex_init(&memory->lock, nullptr);

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&memory->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void budget_destroy(budget *memory)
{
    pthread_cond_destroy(&memory->changed);
    pthread_mutex_destroy(&memory->lock);
}

uint64_t budget_drawn(budget *memory)
{
    pthread_mutex_lock(&memory->lock);
    uint64_t drawn = memory->drawn;
    pthread_mutex_unlock(&memory->lock);
    return drawn;
}

static bool stays_small(const account *payer, uint64_t bytes)
{
    return payer->drawn + bytes <= SMALL_ACCOUNT;
}

/* The most that all accounts may hold once this one has `bytes` more. */
static uint64_t ceiling(const account *payer, uint64_t bytes)
{
    const budget *memory = payer->source;
    return stays_small(payer, bytes) ? memory->total : memory->total - memory->kept_for_small;
}

static bool has_room(const account *payer, uint64_t bytes)
{
    return payer->source->drawn + bytes <= ceiling(payer, bytes);
}

static bool could_ever_fit(account *payer, uint64_t bytes)
{
    bool fits = payer->drawn + bytes <= ceiling(payer, bytes);
    if (!fits)
        payer->oversized = true;
    return fits;
}

/* Takes the one place for waiting, unless an account that holds as much has it. */
static bool become_waiter(const account *payer)
{
    budget *memory = payer->source;
    if (memory->waiter == payer)
        return true;
    if (memory->waiter && memory->waiter->drawn >= payer->drawn)
        return false;
    memory->waiter = payer;
    pthread_cond_broadcast(&memory->changed);
    return true;
}

static bool await_room(account *payer, uint64_t bytes)
{
    budget *memory = payer->source;
    bool small = stays_small(payer, bytes);
    struct timespec deadline = clock_timespec(clock_now() + (small ? SMALL_WAIT : LARGE_WAIT));
    bool in_time = true;
    while (in_time && !has_room(payer, bytes) && could_ever_fit(payer, bytes) &&
           (small || become_waiter(payer)))
        in_time = pthread_cond_timedwait(&memory->changed, &memory->lock, &deadline) == 0;
    if (memory->waiter == payer)
        memory->waiter = nullptr;
    return has_room(payer, bytes);
}

static bool draw(account *payer, uint64_t bytes, bool needed)
{
    budget *memory = payer->source;
    pthread_mutex_lock(&memory->lock);
    bool granted = has_room(payer, bytes) || (needed && await_room(payer, bytes));
    if (granted) {
        memory->drawn += bytes;
        payer->drawn += bytes;
    }
    pthread_mutex_unlock(&memory->lock);
    return granted;
}

static void give_back(account *payer, uint64_t bytes)
{
    budget *memory = payer->source;
    pthread_mutex_lock(&memory->lock);
    memory->drawn -= bytes;
    payer->drawn -= bytes;
    pthread_cond_broadcast(&memory->changed);
    pthread_mutex_unlock(&memory->lock);
}

bool account_charge(account *payer, uint64_t bytes)
{
    if (bytes > CREDIT_STEP)
        return draw(payer, bytes, true);
    if (atomic_fetch_sub(&payer->credit, (int64_t)bytes) >= (int64_t)bytes)
        return true;
    bool granted = draw(payer, CREDIT_STEP, true);
    payer->credit += granted ? CREDIT_STEP : (int64_t)bytes;
    return granted;
}

bool account_charge_if_free(account *payer, uint64_t bytes)
{
    return draw(payer, bytes, false);
}

void account_refund(account *payer, uint64_t bytes)
{
    if (bytes > CREDIT_STEP || payer->credit > 2 * CREDIT_STEP)
        give_back(payer, bytes);
    else
        payer->credit += (int64_t)bytes;
}

void account_close(account *payer)
{
    int64_t unspent = atomic_exchange(&payer->credit, 0);
    if (unspent > 0)
        give_back(payer, (uint64_t)unspent);
}
