/* Parquet, some rows at a time. Each chosen field of each row group is one parallel task. */
#include "server/arrow/batches.hpp"

#include <algorithm>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <cstring>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <ranges>
#include <utility>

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
        const bool has_dictionary =
            last->has_dictionary_page() && last->dictionary_page_offset() > 0;
        const int64_t start =
            has_dictionary ? last->dictionary_page_offset() : last->data_page_offset();
        end = std::min(static_cast<size_t>(start) +
                           static_cast<size_t>(last->total_compressed_size()),
                       file.length);
    }
    return refuse_seam(file, end, {"\0PAR1PAR1\x15", 10});
}

/* For each of the fields, the columns of single values that it is stored as. */
std::vector<std::vector<int>> leaves_of(const parquet::SchemaDescriptor &schema,
                                        const std::vector<int> &fields)
{
    std::vector<std::vector<int>> leaves(fields.size());
    for (int i = 0; i < schema.num_columns(); i++) {
        const int field = schema.group_node()->FieldIndex(*schema.GetColumnRoot(i));
        auto found = std::ranges::lower_bound(fields, field);
        if (found != fields.end() && *found == field)
            leaves[static_cast<size_t>(found - fields.begin())].push_back(i);
    }
    return leaves;
}

/* How many rows are decoded at once. It bounds the memory, though a row may hold a long list. */
int64_t rows_at_once(const parquet::FileMetaData &metadata,
                     const std::vector<std::vector<int>> &leaves)
{
    constexpr double VALUES = 1 << 20, FEWEST_ROWS = 1 << 8;
    if (metadata.num_row_groups() == 0)
        return FEWEST_ROWS;
    auto group = metadata.RowGroup(0);
    double values = 1;
    for (const int leaf : std::views::join(leaves))
        values += std::abs(static_cast<double>(group->ColumnChunk(leaf)->num_values()));
    const double rows = VALUES * static_cast<double>(group->num_rows()) / values;
    return static_cast<int64_t>(std::clamp(rows, FEWEST_ROWS, VALUES));
}

/* One field of one row group. */
struct chunk {
    std::unique_ptr<arrow::RecordBatchReader> reader;
    int64_t rows_left;
    arrow::ArrayVector decoded;
    arrow::Status outcome;

    arrow::Status decode(int64_t most_rows)
    {
        const int64_t goal = rows_left - std::min(rows_left, most_rows);
        for (batch read; rows_left > goal; rows_left -= read->num_rows()) {
            ARROW_RETURN_NOT_OK(reader->ReadNext(&read));
            if (!read)
                return arrow::Status::Invalid("A column has fewer rows than the footer says");
            ARROW_RETURN_NOT_OK(read->ValidateFull());
            decoded.push_back(read->column(0));
        }
        if (rows_left == 0)
            reader.reset();
        return arrow::Status::OK();
    }
};

struct parquet_batches {
    arrow_file *file;
    std::shared_ptr<arrow::Buffer> footer_charge;
    std::shared_ptr<parquet::FileMetaData> metadata;
    std::unique_ptr<parquet::arrow::FileReader> reader;
    std::shared_ptr<arrow::Schema> schema;
    std::vector<std::vector<int>> leaves;
    int64_t most_rows;

    int next_group;
    std::vector<chunk> chunks; /* group by group: several small ones, or one that is large */
    std::unique_ptr<arrow::TableBatchReader> decoded;

    arrow::Status open_groups()
    {
        constexpr size_t MOST_CHUNKS = 64;
        chunks.clear();
        for (int64_t room = most_rows; next_group < metadata->num_row_groups(); next_group++) {
            const int64_t rows = metadata->RowGroup(next_group)->num_rows();
            if (!chunks.empty() && (rows > room || chunks.size() >= MOST_CHUNKS))
                break;
            room -= rows;
            for (const std::vector<int> &field : leaves) {
                chunk &added = chunks.emplace_back(nullptr, rows);
                ARROW_ASSIGN_OR_RAISE(added.reader,
                                      reader->GetRecordBatchReader({next_group}, field));
            }
        }
        return arrow::Status::OK();
    }

    static void decode_chunk(void *argument, size_t index)
    {
        auto &self = *static_cast<parquet_batches *>(argument);
        chunk &own = self.chunks[index];
        own.outcome = catching([&] { return own.decode(self.most_rows); });
    }

    arrow::Status decode_chunks()
    {
        file->parallel_for(file->lent, chunks.size(), decode_chunk, this);
        arrow::ChunkedArrayVector columns;
        for (size_t field = 0; field < leaves.size(); field++) {
            arrow::ArrayVector pieces;
            for (size_t i = field; i < chunks.size(); i += leaves.size()) {
                ARROW_RETURN_NOT_OK(chunks[i].outcome);
                pieces.append_range(std::exchange(chunks[i].decoded, {}));
            }
            auto type = schema->field(static_cast<int>(field))->type();
            columns.push_back(std::make_shared<arrow::ChunkedArray>(std::move(pieces), type));
        }
        auto table = arrow::Table::Make(schema, std::move(columns));
        ARROW_RETURN_NOT_OK(table->Validate());
        decoded = std::make_unique<arrow::TableBatchReader>(table);
        return arrow::Status::OK();
    }

    // NOLINTNEXTLINE(readability-identifier-naming): Arrow's iterators call it by this name
    arrow::Result<batch> Next()
    {
        for (batch next;;) {
            if (decoded)
                ARROW_RETURN_NOT_OK(decoded->ReadNext(&next));
            if (next)
                return next;
            decoded.reset();
            if (chunks.empty() || chunks[0].rows_left <= 0)
                ARROW_RETURN_NOT_OK(open_groups());
            if (chunks.empty())
                return next;
            ARROW_RETURN_NOT_OK(decode_chunks());
        }
    }
};

arrow::Status check_rows(const parquet::FileMetaData &metadata)
{
    int64_t left = metadata.num_rows();
    for (int i = 0; i < metadata.num_row_groups() && left >= 0; i++) {
        const int64_t rows = metadata.RowGroup(i)->num_rows();
        left = rows < 0 ? -1 : left - rows;
    }
    return left == 0 ? arrow::Status::OK()
                     : arrow::Status::Invalid("The footer's counts of rows do not add up");
}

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
    const parquet::FileMetaData &metadata = *(rest.metadata = opened->metadata());
    ARROW_RETURN_NOT_OK(check_is_one_file(file, metadata));
    ARROW_RETURN_NOT_OK(check_rows(metadata));
    ARROW_ASSIGN_OR_RAISE(rest.reader, parquet::arrow::FileReader::Make(
                                           pool, std::move(opened), arrow_properties(metadata)));

    std::shared_ptr<arrow::Schema> whole;
    ARROW_RETURN_NOT_OK(rest.reader->GetSchema(&whole));
    ARROW_ASSIGN_OR_RAISE(auto chosen, choose_fields(file, *whole, metadata.num_rows()));
    arrow::FieldVector fields;
    for (const int index : chosen)
        fields.push_back(whole->field(index));
    auto schema = rest.schema = arrow::schema(std::move(fields));
    rest.leaves = leaves_of(*metadata.schema(), chosen);
    rest.most_rows = rows_at_once(metadata, rest.leaves);
    rest.reader->set_batch_size(rest.most_rows);
    return batches{schema, arrow::RecordBatchIterator(std::move(rest))};
}
