/* Parquet, a batch at a time, with each chosen field decoded as one task of the lender's threads.
 */
#include "server/arrow/batches.hpp"

#include <algorithm>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <cstring>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

namespace
{

using batch = std::shared_ptr<arrow::RecordBatch>;

/* A file ends with its footer, the footer's length and four letters. */
constexpr size_t TRAILER_BYTES = 8;

size_t footer_length(const arrow_file &file)
{
    uint32_t length = 0;
    if (file.length >= TRAILER_BYTES)
        std::memcpy(&length, file.bytes + file.length - TRAILER_BYTES, sizeof length);
    return length < file.length ? length : 0;
}

parquet::ReaderProperties reader_properties(const arrow_file &file, arrow::MemoryPool *pool)
{
    constexpr size_t LONGEST_LIST = 1 << 17;
    parquet::ReaderProperties properties(pool);
    properties.set_page_checksum_verification(true);
    /* Thrift makes room for all that a list claims to have, at hundreds of bytes an item. */
    properties.set_thrift_container_size_limit(
        static_cast<int32_t>(std::min(footer_length(file) / 4, LONGEST_LIST)));
    return properties;
}

parquet::ArrowReaderProperties arrow_properties(const parquet::FileMetaData &metadata)
{
    parquet::ArrowReaderProperties properties(false);
    properties.set_pre_buffer(false);
    /* Spark's timestamps may lie outside the 584 years that nanoseconds reach. */
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    if (metadata.num_row_groups() == 0)
        return properties;
    /* Text that takes under 2 bytes a value has few distinct ones, which are then decoded once. */
    auto group = metadata.RowGroup(0);
    for (int i = 0; i < metadata.num_columns(); i++) {
        auto chunk = group->ColumnChunk(i);
        if (metadata.schema()->Column(i)->path()->ToDotVector().size() == 1 &&
            chunk->total_uncompressed_size() / 2 < chunk->num_values())
            properties.set_read_dictionary(i, true);
    }
    return properties;
}

/* The search for a seam starts after the last column. */
arrow::Status check_is_one_file(const arrow_file &file, const parquet::FileMetaData &metadata)
{
    size_t end = 0;
    if (metadata.num_row_groups() > 0 && metadata.num_columns() > 0) {
        auto last = metadata.RowGroup(metadata.num_row_groups() - 1)
                        ->ColumnChunk(metadata.num_columns() - 1);
        bool has_dictionary = last->has_dictionary_page() && last->dictionary_page_offset() > 0;
        int64_t start = has_dictionary ? last->dictionary_page_offset() : last->data_page_offset();
        end = std::min(static_cast<size_t>(start) +
                           static_cast<size_t>(last->total_compressed_size()),
                       file.length);
    }
    return refuse_seam(file, end, {"\0PAR1PAR1\x15", 10});
}

/* So many rows that a batch stays in the cache, though a row may hold a long list. */
int64_t rows_in_a_batch(const parquet::FileMetaData &metadata, const std::vector<int> &fields)
{
    constexpr double VALUES = 1 << 18, FEWEST_ROWS = 1 << 8, MOST_ROWS = 1 << 17;
    if (metadata.num_row_groups() == 0)
        return FEWEST_ROWS;
    const parquet::SchemaDescriptor &schema = *metadata.schema();
    auto group = metadata.RowGroup(0);
    double values = 1;
    for (int i = 0; i < metadata.num_columns(); i++)
        if (std::ranges::binary_search(fields,
                                       schema.group_node()->FieldIndex(*schema.GetColumnRoot(i))))
            values += std::abs(static_cast<double>(group->ColumnChunk(i)->num_values()));
    double rows = VALUES * static_cast<double>(group->num_rows()) / values;
    return static_cast<int64_t>(std::clamp(rows, FEWEST_ROWS, MOST_ROWS));
}

struct parquet_batches {
    arrow_file *file;
    std::shared_ptr<arrow::Buffer> footer_charge;
    std::unique_ptr<parquet::arrow::FileReader> reader;
    std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> fields;
    std::shared_ptr<arrow::Schema> schema;
    int64_t batch_rows = 0, rows_left = 0;

    arrow::ChunkedArrayVector decoded;
    std::vector<arrow::Status> outcomes;
    std::unique_ptr<arrow::TableBatchReader> pieces; /* of `decoded`, whose chunks need not align */

    static void decode_field(void *argument, size_t i)
    {
        auto &self = *static_cast<parquet_batches *>(argument);
        self.outcomes[i] = catching([&] {
            ARROW_RETURN_NOT_OK(self.fields[i]->NextBatch(self.batch_rows, &self.decoded[i]));
            if (self.decoded[i]->length() != std::min(self.batch_rows, self.rows_left))
                return arrow::Status::Invalid("A column has other rows than the footer says");
            return self.decoded[i]->ValidateFull();
        });
    }

    arrow::Result<batch> Next()
    {
        if (pieces) {
            ARROW_ASSIGN_OR_RAISE(batch piece, pieces->Next());
            if (piece)
                return piece;
        }
        pieces.reset();
        decoded.assign(fields.size(), nullptr);
        outcomes.resize(fields.size());
        file->parallel_for(file->lent, fields.size(), decode_field, this);
        for (const arrow::Status &outcome : outcomes)
            ARROW_RETURN_NOT_OK(outcome);
        if (rows_left == 0)
            return batch{};
        rows_left -= std::min(batch_rows, rows_left);
        auto table = arrow::Table::Make(schema, decoded);
        ARROW_RETURN_NOT_OK(table->Validate());
        pieces = std::make_unique<arrow::TableBatchReader>(table);
        return pieces->Next();
    }
};

} // namespace

arrow::Result<batches> open_parquet(arrow_file &file, arrow::MemoryPool *pool)
{
    parquet_batches rest{};
    rest.file = &file;
    /* The parsed footer does not come from the pool, so an untouched block stands for it. */
    constexpr size_t FOOTER_GROWTH = 12;
    ARROW_ASSIGN_OR_RAISE(
        rest.footer_charge,
        arrow::AllocateBuffer(static_cast<int64_t>(FOOTER_GROWTH * footer_length(file)), pool));

    auto opened = parquet::ParquetFileReader::Open(
        std::make_shared<arrow::io::BufferReader>(borrowed_bytes(file)),
        reader_properties(file, pool));
    auto metadata = opened->metadata();
    ARROW_RETURN_NOT_OK(check_is_one_file(file, *metadata));
    if ((rest.rows_left = metadata->num_rows()) < 0)
        return arrow::Status::Invalid("The footer counts less than no rows");
    ARROW_ASSIGN_OR_RAISE(rest.reader, parquet::arrow::FileReader::Make(
                                           pool, std::move(opened), arrow_properties(*metadata)));

    std::shared_ptr<arrow::Schema> whole;
    ARROW_RETURN_NOT_OK(rest.reader->GetSchema(&whole));
    ARROW_ASSIGN_OR_RAISE(auto chosen, choose_fields(file, *whole, rest.rows_left));
    arrow::FieldVector types;
    for (int index : chosen) {
        types.push_back(whole->field(index));
        ARROW_RETURN_NOT_OK(rest.reader->GetColumn(index, &rest.fields.emplace_back()));
    }
    auto schema = rest.schema = arrow::schema(std::move(types));
    rest.batch_rows = rows_in_a_batch(*metadata, chosen);
    return batches{schema, arrow::RecordBatchIterator(std::move(rest))};
}
