/* Counts the bytes that requests hold. */
#include "server/resources/budget.h"

#include "server/resources/clock.h"

#include <malloc.h>

static constexpr int64_t RESERVATION_STEP = 64 << 10;
static constexpr int64_t SMALL_WAIT = SECOND;
static constexpr int64_t LARGE_WAIT = 5 * SECOND;

void budget_init(budget *memory, uint64_t total, uint64_t only_for_small)
{
    *memory = (budget){.total = total, .only_for_small = only_for_small};
    pthread_mutex_init(&memory->lock, nullptr);
    budget_forget_waiters(memory);
}

void budget_forget_waiters(budget *memory)
{
    memory->waiter = nullptr;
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

uint64_t budget_reserved(budget *memory)
{
    pthread_mutex_lock(&memory->lock);
    uint64_t reserved = memory->reserved;
    pthread_mutex_unlock(&memory->lock);
    return reserved;
}

static bool stays_small(const account *owner, uint64_t bytes)
{
    return owner->reserved + bytes <= SMALL_ACCOUNT;
}

/* The most that all accounts may hold once this one has `bytes` more. */
static uint64_t ceiling(const account *owner, uint64_t bytes)
{
    const budget *memory = owner->source;
    return stays_small(owner, bytes) ? memory->total : memory->total - memory->only_for_small;
}

static bool has_room(const account *owner, uint64_t bytes)
{
    return owner->source->reserved + bytes <= ceiling(owner, bytes);
}

static bool could_ever_fit(account *owner, uint64_t bytes)
{
    bool fits = owner->reserved + bytes <= ceiling(owner, bytes);
    if (!fits)
        owner->oversized = true;
    return fits;
}

/* Takes the one place for waiting, unless an account that holds as much has it. */
static bool become_waiter(const account *owner)
{
    budget *memory = owner->source;
    if (memory->waiter == owner)
        return true;
    if (memory->waiter && memory->waiter->reserved >= owner->reserved)
        return false;
    memory->waiter = owner;
    pthread_cond_broadcast(&memory->changed);
    return true;
}

static bool await_room(account *owner, uint64_t bytes)
{
    budget *memory = owner->source;
    bool small = stays_small(owner, bytes);
    struct timespec deadline = clock_timespec(clock_now() + (small ? SMALL_WAIT : LARGE_WAIT));
    bool in_time = true;
    while (in_time && !has_room(owner, bytes) && could_ever_fit(owner, bytes) &&
           (small || become_waiter(owner)))
        in_time = pthread_cond_timedwait(&memory->changed, &memory->lock, &deadline) == 0;
    if (memory->waiter == owner)
        memory->waiter = nullptr;
    return has_room(owner, bytes);
}

/* malloc keeps the pages of freed blocks, where neither a large block nor a thread with another
 * arena can use them. Trimming is slow, so it waits until they may not fit beside what is held. */
static bool take_turn_to_trim(budget *memory)
{
    bool due = memory->reserved + memory->freed_to_heap > memory->total &&
               memory->freed_to_heap > memory->only_for_small / 2;
    if (due)
        memory->freed_to_heap = 0;
    return due;
}

void trim_heap()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static bool reserve(account *owner, uint64_t bytes, bool needed)
{
    budget *memory = owner->source;
    pthread_mutex_lock(&memory->lock);
    bool granted = has_room(owner, bytes) || (needed && await_room(owner, bytes));
    if (granted) {
        memory->reserved += bytes;
        owner->reserved += bytes;
    }
    bool trim = granted && take_turn_to_trim(memory);
    pthread_mutex_unlock(&memory->lock);
    if (trim)
        trim_heap();
    return granted;
}

static void unreserve(account *owner, uint64_t bytes, bool from_heap)
{
    budget *memory = owner->source;
    pthread_mutex_lock(&memory->lock);
    memory->reserved -= bytes;
    owner->reserved -= bytes;
    memory->freed_to_heap += from_heap ? bytes : 0;
    pthread_cond_broadcast(&memory->changed);
    pthread_mutex_unlock(&memory->lock);
}

bool account_charge(account *owner, uint64_t bytes)
{
    if (bytes > RESERVATION_STEP)
        return reserve(owner, bytes, true);
    if (atomic_fetch_sub(&owner->unused, (int64_t)bytes) >= (int64_t)bytes)
        return true;
    bool granted = reserve(owner, RESERVATION_STEP, true);
    owner->unused += granted ? RESERVATION_STEP : (int64_t)bytes;
    return granted;
}

bool account_charge_if_free(account *owner, uint64_t bytes)
{
    return reserve(owner, bytes, false);
}

static void uncharge(account *owner, uint64_t bytes, bool from_heap)
{
    if (bytes > RESERVATION_STEP || owner->unused > 2 * RESERVATION_STEP)
        unreserve(owner, bytes, from_heap);
    else
        owner->unused += (int64_t)bytes;
}

void account_uncharge(account *owner, uint64_t bytes)
{
    uncharge(owner, bytes, false);
}

void account_uncharge_heap(account *owner, uint64_t bytes)
{
    uncharge(owner, bytes, true);
}

void account_close(account *owner)
{
    int64_t unused = atomic_exchange(&owner->unused, 0);
    if (unused > 0)
        unreserve(owner, (uint64_t)unused, true);
}
