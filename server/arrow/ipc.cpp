/* Arrow's own two formats: the file, also called Feather, and the stream. */
#include "server/arrow/batches.hpp"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/message.h>
#include <arrow/ipc/reader.h>
#include <ranges>

namespace
{

using batch = std::shared_ptr<arrow::RecordBatch>;
using arrow::ipc::IpcReadOptions;

/* Many small batches may share one large dictionary, which is validated only once. */
struct validator {
    std::vector<std::shared_ptr<arrow::ArrayData>> dictionaries; /* by column */

    arrow::Result<batch> operator()(arrow::Result<batch> read)
    {
        if (!read.ok() || !*read)
            return read;
        ARROW_RETURN_NOT_OK((*read)->Validate());
        dictionaries.resize((*read)->column_data().size());
        for (auto [column, known] : std::views::zip((*read)->column_data(), dictionaries)) {
            auto checked = column;
            if (known && known == column->dictionary &&
                column->type->id() == arrow::Type::DICTIONARY) {
                const auto &type = static_cast<const arrow::DictionaryType &>(*column->type);
                checked = column->Copy();
                checked->type = arrow::dictionary(type.index_type(), arrow::null());
                checked->dictionary = arrow::NullArray(known->length).data();
            }
            ARROW_RETURN_NOT_OK(arrow::MakeArray(checked)->ValidateFull());
            known = column->dictionary;
        }
        return read;
    }
};

/* A file starts as a stream does, so the search for a seam can skip its messages. */
arrow::Status check_is_one_file(const arrow_file &file, arrow::MemoryPool *pool)
{
    constexpr std::string_view START{"ARROW1\0\0", 8}, SEAM{"\0ARROW1ARROW1\0\0", 15};
    arrow::io::BufferReader input(borrowed_bytes(file));
    int64_t skipped = START.size();
    ARROW_RETURN_NOT_OK(input.Seek(skipped));
    while (arrow::ipc::ReadMessage(&input, pool).ValueOr(nullptr)) {
        ARROW_ASSIGN_OR_RAISE(skipped, input.Tell());
    }
    return refuse_seam(file, static_cast<size_t>(skipped), SEAM);
}

/* Fields are chosen as a reader is opened, so one reader gives the schema and another the rows. */

arrow::Result<batches> open_file(arrow_file &file, IpcReadOptions options)
{
    using arrow::ipc::RecordBatchFileReader;
    ARROW_RETURN_NOT_OK(check_is_one_file(file, options.memory_pool));
    auto input = std::make_shared<arrow::io::BufferReader>(borrowed_bytes(file));
    ARROW_ASSIGN_OR_RAISE(auto reader, RecordBatchFileReader::Open(input, options));
    ARROW_ASSIGN_OR_RAISE(options.included_fields, choose_fields(file, *reader->schema(), 0));
    ARROW_ASSIGN_OR_RAISE(reader, RecordBatchFileReader::Open(input, options));
    auto next = [reader, validated = validator{}, index = 0] mutable -> arrow::Result<batch> {
        return index < reader->num_record_batches() ? validated(reader->ReadRecordBatch(index++))
                                                    : batch{};
    };
    return batches{reader->schema(), arrow::MakeFunctionIterator(std::move(next))};
}

arrow::Result<batches> open_stream(arrow_file &file, IpcReadOptions options)
{
    using arrow::ipc::RecordBatchStreamReader;
    auto input = std::make_shared<arrow::io::BufferReader>(borrowed_bytes(file));
    ARROW_ASSIGN_OR_RAISE(auto reader, RecordBatchStreamReader::Open(input, options));
    ARROW_ASSIGN_OR_RAISE(options.included_fields, choose_fields(file, *reader->schema(), 0));
    ARROW_RETURN_NOT_OK(input->Seek(0));
    ARROW_ASSIGN_OR_RAISE(reader, RecordBatchStreamReader::Open(input, options));

    /* Arrow would take a stream that was cut between two batches for a whole one, and would stop
     * at the end of the first of two. */
    auto next = [reader, validated = validator{}, input, &file] mutable -> arrow::Result<batch> {
        constexpr std::string_view END_MARK{"\xFF\xFF\xFF\xFF\0\0\0\0", 8};
        ARROW_ASSIGN_OR_RAISE(const int64_t start, input->Tell());
        ARROW_ASSIGN_OR_RAISE(batch read, validated(reader->Next()));
        ARROW_ASSIGN_OR_RAISE(const int64_t end, input->Tell());
        if (read)
            return read;
        if (static_cast<size_t>(end) < file.length)
            return arrow::Status::Invalid("More data follows the end of the stream");
        if (!std::string_view{file.bytes + start, file.bytes + end}.ends_with(END_MARK))
            return arrow::Status::Invalid("The mark that a closed writer ends it with is missing");
        return read;
    };
    return batches{reader->schema(), arrow::MakeFunctionIterator(std::move(next))};
}

} // namespace

arrow::Result<batches> open_ipc(arrow_file &file, arrow::MemoryPool *pool)
{
    IpcReadOptions options;
    options.memory_pool = pool;
    options.use_threads = false;
    options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
    return file.format == ARROW_IPC_FILE ? open_file(file, options) : open_stream(file, options);
}
