/* An Arrow memory pool that draws on a request's budget. */
#pragma once

#include "api/input/arrow/module.h"

#include <arrow/memory_pool.h>
#include <atomic>
#include <cstring>

class lent_pool final : public arrow::MemoryPool
{
  public:
    explicit lent_pool(const arrow_file &source) : file(source)
    {
    }

    /* Arrow rewords failures on their way up, so the pool remembers its own. */
    arrow_fault refusal() const
    {
        return last_refusal;
    }

    arrow::Status refuse(arrow_fault fault)
    {
        last_refusal = fault;
        return arrow::Status::OutOfMemory("refused");
    }

    /* The lender knows no alignment, so its block's address is kept before the aligned bytes. */
    arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t **out) override
    {
        if (size < 0 || static_cast<uint64_t>(size) > std::max(file.most_bytes, LARGEST_SCRATCH))
            return refuse(ARROW_TOO_LARGE);
        auto bytes = static_cast<size_t>(size), step = static_cast<size_t>(alignment);
        size_t room = bytes + step;
        void *block = file.reallocate(file.lent, nullptr, sizeof block + room);
        if (!block)
            return refuse(ARROW_OUT_OF_MEMORY);
        void *start = static_cast<char *>(block) + sizeof block;
        *out = static_cast<uint8_t *>(std::align(step, bytes, start, room));
        std::memcpy(*out - sizeof block, static_cast<void *>(&block), sizeof block);
        live += size;
        total += size;
        count++;
        return arrow::Status::OK();
    }

    arrow::Status Reallocate(int64_t old_size, int64_t size, int64_t alignment,
                             uint8_t **bytes) override
    {
        if (size >= old_size / 2 && size <= old_size) {
            live -= old_size - size;
            return arrow::Status::OK();
        }
        uint8_t *old = *bytes;
        ARROW_RETURN_NOT_OK(Allocate(size, alignment, bytes));
        std::memcpy(*bytes, old, static_cast<size_t>(std::min(old_size, size)));
        Free(old, old_size, alignment);
        return arrow::Status::OK();
    }

    void Free(uint8_t *bytes, int64_t size, int64_t /* alignment */) override
    {
        void *block;
        std::memcpy(static_cast<void *>(&block), bytes - sizeof block, sizeof block);
        file.reallocate(file.lent, block, 0);
        live -= size;
    }

    int64_t bytes_allocated() const override
    {
        return live;
    }

    int64_t total_bytes_allocated() const override
    {
        return total;
    }

    int64_t num_allocations() const override
    {
        return count;
    }

    std::string backend_name() const override
    {
        return "cutline";
    }

  private:
    /* Decoding takes buffers of its own, which a low limit on bodies must not refuse. */
    static constexpr uint64_t LARGEST_SCRATCH = 16 << 20;

    const arrow_file &file;
    std::atomic<arrow_fault> last_refusal = ARROW_NO_FAULT;
    std::atomic<int64_t> live = 0, total = 0, count = 0;
};
