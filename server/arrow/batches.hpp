/* The record batches of a file, which each format's reader gives. */
#pragma once

#include "api/input/arrow/module.h"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/result.h>
#include <arrow/type.h>
#include <arrow/util/iterator.h>
#include <cstring>

/* A file's chosen fields. Its batches have been validated in full. */
struct batches {
    std::shared_ptr<arrow::Schema> schema;
    arrow::RecordBatchIterator rest;
};

arrow::Result<batches> open_parquet(arrow_file &file, arrow::MemoryPool *pool);
arrow::Result<batches> open_ipc(arrow_file &file, arrow::MemoryPool *pool);

inline std::shared_ptr<arrow::Buffer> borrowed_bytes(const arrow_file &file)
{
    return std::make_shared<arrow::Buffer>(std::string_view{file.bytes, file.length});
}

/* Files that were joined end to end have the last one's footer, which may well fit the first. */
inline arrow::Status refuse_seam(const arrow_file &file, size_t from, std::string_view seam)
{
    if (memmem(file.bytes + from, file.length - from, seam.data(), seam.size()))
        return arrow::Status::Invalid("It is several files joined end to end");
    return arrow::Status::OK();
}

/* Asks which fields are wanted. A refusal comes back as a cancellation. */
inline arrow::Result<std::vector<int>> choose_fields(arrow_file &file, const arrow::Schema &schema,
                                                     int64_t rows)
{
    auto wanted = std::make_unique<bool[]>(static_cast<size_t>(schema.num_fields()));
    ArrowSchema frame;
    ARROW_RETURN_NOT_OK(arrow::ExportSchema(schema, &frame));
    const bool chosen = file.choose(&file, &frame, static_cast<uint64_t>(rows), wanted.get());
    frame.release(&frame);
    if (!chosen)
        return arrow::Status::Cancelled("refused");
    std::vector<int> fields;
    for (int i = 0; i < schema.num_fields(); i++)
        if (wanted[static_cast<size_t>(i)])
            fields.push_back(i);
    return fields;
}

/* No exception may reach C. Parquet's reader throws some, and so does a failed `new`. */
arrow::Status catching(auto &&work) noexcept
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return arrow::Status::OutOfMemory("new");
    } catch (const std::exception &failure) {
        return arrow::Status::Invalid(failure.what());
    }
}
