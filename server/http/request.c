/* A request's headers and query. */
#include "server/http/request.h"

#include "server/http/negotiation.h"

#include <fnmatch.h>
#include <microhttpd.h>
#include <strings.h>

const char *request_header(const request *req, const char *name)
{
    return MHD_lookup_connection_value(req->connection, MHD_HEADER_KIND, name);
}

typedef struct header_lines {
    const char *name;
    document text;
} header_lines;

static enum MHD_Result join_line(void *argument, enum MHD_ValueKind /*kind*/, const char *name,
                                 const char *value)
{
    header_lines *lines = argument;
    if (strcasecmp(name, lines->name) == 0)
        document_printf(&lines->text, "%s%s", lines->text.text ? ", " : "", value);
    return MHD_YES;
}

bool request_join_header(request *req, const char *name, char **joined)
{
    if (!request_header(req, name))
        return true;
    header_lines lines = {name, {.ctx = &req->ctx}};
    MHD_get_connection_values(req->connection, MHD_HEADER_KIND, join_line, &lines);
    if (!lines.text.failed)
        *joined =
            context_string(&req->ctx, lines.text.text ? lines.text.text : "", lines.text.length);
    document_free(&lines.text);
    return *joined;
}

typedef struct header_search {
    const char *pattern;
    bool found;
} header_search;

static enum MHD_Result match_header(void *argument, enum MHD_ValueKind /*kind*/, const char *name,
                                    const char * /*value*/)
{
    header_search *search = argument;
    search->found |= fnmatch(search->pattern, name, FNM_CASEFOLD) == 0;
    return MHD_YES;
}

bool request_has_header(const request *req, const char *pattern)
{
    header_search search = {.pattern = pattern};
    MHD_get_connection_values(req->connection, MHD_HEADER_KIND, match_header, &search);
    return search.found;
}

typedef struct query_walk {
    bool (*visit)(void *argument, const char *name, const char *value);
    void *argument;
    bool going;
} query_walk;

static enum MHD_Result visit_pair(void *argument, enum MHD_ValueKind /*kind*/, const char *name,
                                  const char *value)
{
    query_walk *walk = argument;
    if (*name || value) /* not the gap in a&&b */
        walk->going = walk->visit(walk->argument, name, value ? value : "");
    return walk->going ? MHD_YES : MHD_NO;
}

bool request_each_query(request *req,
                        bool (*visit)(void *argument, const char *name, const char *value),
                        void *argument)
{
    query_walk walk = {visit, argument, true};
    MHD_get_connection_values(req->connection, MHD_GET_ARGUMENT_KIND, visit_pair, &walk);
    return walk.going;
}

size_t request_preferred_type(const request *req, const char *const *types, size_t count)
{
    return preferred_type(request_header(req, "Accept"), types, count);
}

dialect request_dialect(const request *req)
{
    const char *asked = request_header(req, "Cutline-Spelling");
    return asked && strcmp(asked, "keywords") == 0 ? DIALECT_KEYWORDS : DIALECT_QUERY;
}
