/* The allocator, its cache and the budget. */
#include "server/resources/allocator.h"
#include "server/resources/clock.h"
#include "server/resources/runtime.h"

#include <criterion/criterion.h>
#include <malloc.h>
#include <stdcountof.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr size_t MIB = 1 << 20;

static budget memory;
static page_cache cache;

static void set_up()
{
    budget_init(&memory, 100 * MIB, 10 * MIB);
    page_cache_init(&cache, 8 * MIB);
}

TestSuite(memory, .init = set_up, .timeout = 60);

static void *resize(account *owner, void *block, size_t size)
{
    return reallocate_charged(owner, &cache, block, size);
}

static bool is_mapped(const char *address)
{
    return msync((void *)(address - (uintptr_t)address % HUGE_PAGE), 1, MS_ASYNC) == 0;
}

Test(memory, blocks_keep_their_contents_and_are_paid_for_through_any_resizing)
{
    constexpr size_t BLOCKS = 4;
    constexpr size_t STRIDE = 4093;
    account owner = {.source = &memory};
    unsigned char *blocks[BLOCKS] = {};
    size_t sizes[BLOCKS] = {};
    unsigned seed = 1;
    for (int step = 0; step < 400; step++) {
        size_t which = (size_t)rand_r(&seed) % BLOCKS;
        size_t size = (size_t)rand_r(&seed) % ((size_t)1 << rand_r(&seed) % 25);
        unsigned char *block = blocks[which] = resize(&owner, blocks[which], size);
        cr_assert((block != nullptr) == (size > 0));
        bool intact = true;
        for (size_t at = 0; at < size; at += STRIDE) {
            unsigned char mark = (unsigned char)(at + which);
            intact &= at >= sizes[which] || block[at] == mark;
            block[at] = mark;
        }
        sizes[which] = size;
        cr_assert(intact);
        cr_assert((uintptr_t)block % (size >= LARGE_BLOCK ? HUGE_PAGE : 16) <=
                  (size >= LARGE_BLOCK ? 64 : 0));
        cr_assert(budget_reserved(&memory) >= sizes[0] + sizes[1] + sizes[2] + sizes[3]);
        cr_assert(cache.bytes <= cache.capacity);
    }
    for (size_t i = 0; i < BLOCKS; i++)
        resize(&owner, blocks[i], 0);
    account_close(&owner);
    cr_expect(budget_reserved(&memory) == 0);
}

Test(memory, small_blocks_keep_their_contents_in_a_slab_and_on_leaving_it)
{
    constexpr size_t BLOCKS = 8;
    resources *shared = resources_create(1, 100 * MIB);
    for (unsigned round = 0, seed = 1; round < 50; round++) {
        request_resources held;
        cutline_runtime runtime = request_resources_begin(&held, shared, nullptr);
        cr_assert(resources_memory_used(shared) == SLAB_BYTES);
        char *blocks[BLOCKS] = {};
        size_t sizes[BLOCKS] = {};
        bool intact = true;
        for (int step = 0; step < 100; step++) {
            size_t which = (size_t)rand_r(&seed) % BLOCKS;
            size_t size = (size_t)rand_r(&seed) % ((size_t)1 << rand_r(&seed) % 16);
            char *block = blocks[which] = runtime.reallocate(runtime.context, blocks[which], size);
            cr_assert((block != nullptr) == (size > 0) && (uintptr_t)block % 16 == 0);
            for (size_t at = 0; at < size; at++) {
                intact &= at >= sizes[which] || block[at] == (char)(at + which);
                block[at] = (char)(at + which);
            }
            sizes[which] = size;
        }
        for (size_t i = 0; i < BLOCKS; i++)
            runtime.reallocate(runtime.context, blocks[i], 0);
        request_resources_end(&held);
        cr_assert(intact && resources_memory_used(shared) == 0);
    }
    resources_destroy(shared);
}

Test(memory, small_blocks_are_charged_what_malloc_spends_on_them)
{
    constexpr size_t BLOCKS = 50000;
    static void *blocks[BLOCKS];
    account owner = {.source = &memory};
    size_t before = mallinfo2().uordblks;
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = resize(&owner, nullptr, 1 + i % 100);
    cr_expect(budget_reserved(&memory) >= mallinfo2().uordblks - before);
    for (size_t i = 0; i < BLOCKS; i++)
        resize(&owner, blocks[i], 0);
}

static bool is_resident(const char *address)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char state = 0;
    mincore((void *)(address - (uintptr_t)address % page), 1, &state);
    return state & 1;
}

Test(memory, freed_small_blocks_leave_when_their_room_is_needed)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    cr_skip_test("The sanitizer has a malloc of its own, which malloc_trim does not reach.");
#endif
    constexpr size_t BLOCKS = 10000;
    static char *blocks[BLOCKS];
    account owner = {.source = &memory};
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = memset(resize(&owner, nullptr, 4000), 1, 4000);
    for (size_t i = 0; i < BLOCKS - 1; i++) /* the last keeps the heap from shrinking by itself */
        resize(&owner, blocks[i], 0);

    cr_assert(account_charge(&owner, 40 * MIB));
    cr_expect(is_resident(blocks[BLOCKS / 2]));
    cr_assert(account_charge(&owner, 40 * MIB));
    cr_expect(!is_resident(blocks[BLOCKS / 2]));
}

Test(memory, freed_pages_are_used_again_until_they_expire)
{
    account owner = {.source = &memory};
    char *first = resize(&owner, nullptr, 3 * MIB);
    first[0] = 'x';
    resize(&owner, first, 0);
    char *second = resize(&owner, nullptr, 2 * MIB);
    cr_expect(second == first && second[0] == 'x');

    int64_t before = clock_now();
    resize(&owner, second, 0);
    page_cache_expire(&cache, before);
    cr_expect(is_mapped(first));
    page_cache_expire(&cache, clock_now() + 1);
    cr_expect(!is_mapped(first));

    char *too_large_to_keep = resize(&owner, nullptr, 9 * MIB);
    resize(&owner, too_large_to_keep, 0);
    cr_expect(!is_mapped(too_large_to_keep));
}

Test(memory, a_block_that_shrinks_much_gives_the_rest_back)
{
    account owner = {.source = &memory};
    cr_assert(resize(&owner, resize(&owner, nullptr, 63 * MIB), 3 * MIB));
    cr_expect(budget_reserved(&memory) == 4 * MIB);
}

Test(memory, what_could_never_fit_is_marked_and_leaves_the_block_alone)
{
    const size_t sizes[] = {91 * MIB, SIZE_MAX / 4, SIZE_MAX};
    for (size_t i = 0; i < countof(sizes); i++) {
        account owner = {.source = &memory};
        char *block = resize(&owner, nullptr, MIB);
        block[0] = 'x';
        cr_expect(!resize(&owner, block, sizes[i]) && owner.oversized && block[0] == 'x');
        resize(&owner, block, 0);
        cr_expect(budget_reserved(&memory) == 0);
    }
}

static void *ask_for_more(void *owner)
{
    return account_charge(owner, 20 * MIB) ? owner : nullptr;
}

static pthread_t start_waiting(account *owner)
{
    pthread_t thread;
    pthread_create(&thread, nullptr, ask_for_more, owner);
    for (bool waiting = false; !waiting; usleep(1000)) {
        pthread_mutex_lock(&memory.lock);
        waiting = memory.waiter == owner;
        pthread_mutex_unlock(&memory.lock);
    }
    return thread;
}

static bool was_granted(pthread_t thread)
{
    void *verdict;
    pthread_join(thread, &verdict);
    return verdict;
}

Test(memory, when_it_is_short_the_largest_request_gets_on_and_so_do_small_ones)
{
    account largest = {.source = &memory};
    account lesser = {.source = &memory};
    account newcomer = {.source = &memory};
    cr_assert(account_charge(&largest, 60 * MIB) && account_charge(&lesser, 30 * MIB));

    pthread_t displaced = start_waiting(&lesser);
    pthread_t waiting = start_waiting(&largest);
    cr_expect(!was_granted(displaced) && !lesser.oversized);
    cr_expect(!account_charge(&newcomer, SMALL_ACCOUNT + 1) && !newcomer.oversized);
    cr_expect(account_charge(&newcomer, SMALL_ACCOUNT));

    account_uncharge(&lesser, 30 * MIB);
    cr_expect(was_granted(waiting));
}

static void *uncharge_shortly(void *owner)
{
    usleep(20000);
    account_uncharge(owner, SMALL_ACCOUNT);
    return nullptr;
}

Test(memory, a_small_request_waits_out_a_crowd_that_took_what_was_kept_for_it)
{
    account large = {.source = &memory};
    account crowd[10];
    account other = {.source = &memory};
    cr_assert(account_charge(&large, 60 * MIB) && account_charge(&other, 30 * MIB));
    for (size_t i = 0; i < 10; i++) {
        crowd[i] = (account){.source = &memory};
        cr_assert(account_charge(&crowd[i], SMALL_ACCOUNT));
    }
    pthread_t waiting = start_waiting(&large);
    pthread_t leaving;
    pthread_create(&leaving, nullptr, uncharge_shortly, &crowd[0]);
    cr_expect(account_charge(&(account){.source = &memory}, 100));
    pthread_join(leaving, nullptr);

    account_uncharge(&other, 30 * MIB);
    cr_expect(was_granted(waiting));
}
