/* The module's export: a file's batches as a stream of the C interface. */
#include "server/arrow/batches.hpp"
#include "server/arrow/lent_pool.hpp"

#include <arrow/array/data.h>
#include <arrow/util/byte_size.h>
#include <cstdio>
#include <ranges>

namespace
{

class file_stream final : public arrow::RecordBatchReader
{
  public:
    explicit file_stream(arrow_file &source) : file(source), pool(source)
    {
    }

    arrow::Status open()
    {
        auto opener = file.format == ARROW_PARQUET ? open_parquet : open_ipc;
        return noted(catching([&] { return opener(file, &pool).Value(&opened); }));
    }

    std::shared_ptr<arrow::Schema> schema() const override
    {
        return opened.schema;
    }

    arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch> *batch) override
    {
        return noted(catching([&] {
            ARROW_ASSIGN_OR_RAISE(*batch, opened.rest.Next());
            if (*batch)
                decoded_bytes += decoded_size(**batch);
            if (decoded_bytes <= file.most_bytes)
                return arrow::Status::OK();
            return pool.refuse(ARROW_TOO_LARGE);
        }));
    }

  private:
    /* A dictionary that batches share counts once. */
    uint64_t decoded_size(const arrow::RecordBatch &batch)
    {
        int64_t size = 0;
        dictionaries.resize(batch.column_data().size());
        for (auto [column, known] : std::views::zip(batch.column_data(), dictionaries)) {
            size += arrow::util::TotalBufferSize(*column);
            if (known && known == column->dictionary)
                size -= arrow::util::TotalBufferSize(*known);
            known = column->dictionary;
        }
        return static_cast<uint64_t>(std::max<int64_t>(size, 0));
    }

    arrow::Status noted(arrow::Status status)
    {
        if (status.ok() || status.IsCancelled())
            return status;
        file.fault = pool.refusal() != ARROW_NO_FAULT ? pool.refusal()
                     : status.IsOutOfMemory()         ? ARROW_OUT_OF_MEMORY
                     : status.IsNotImplemented()      ? ARROW_NOT_IMPLEMENTED
                                                      : ARROW_DAMAGED;
        std::snprintf(file.reason, sizeof file.reason, "%s", status.message().c_str());
        return status;
    }

    arrow_file &file;
    lent_pool pool; /* before `opened`, which it must outlive */
    batches opened;
    std::vector<std::shared_ptr<arrow::ArrayData>> dictionaries; /* by column */
    uint64_t decoded_bytes = 0;
};

} // namespace

extern "C" [[gnu::visibility("default")]] arrow_decoder ARROW_DECODER;

bool ARROW_DECODER(arrow_file *file, ArrowArrayStream *stream)
{
    const arrow::Status status = catching([&] {
        auto reader = std::make_shared<file_stream>(*file);
        ARROW_RETURN_NOT_OK(reader->open());
        return arrow::ExportRecordBatchReader(reader, stream);
    });
    if (status.IsOutOfMemory() && file->fault == ARROW_NO_FAULT)
        file->fault = ARROW_OUT_OF_MEMORY;
    return status.ok();
}
