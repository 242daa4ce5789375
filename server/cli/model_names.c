#include "server/cli/model_names.h"

#include <stdcountof.h>
#include <string.h>
#include <unistd.h>

const char *model_path(const char *argument)
{
    const char *sign = argument + strcspn(argument, "=/");
    return *sign == '=' && sign > argument && access(argument, F_OK) != 0 ? sign + 1 : argument;
}

static span without_extension(span name)
{
    const char *dot = memrchr(name.at, '.', name.length);
    return dot && dot > name.at ? (span){name.at, (size_t)(dot - name.at)} : name;
}

static span stem_of(const char *path)
{
    const char *file = basename(path);
    const span stem = without_extension((span){file, strlen(file)});
    const char *extension = stem.at + stem.length;
    const bool compressed = strcmp(extension, ".gz") == 0 || strcmp(extension, ".zst") == 0;
    return compressed ? without_extension(stem) : stem;
}

static span folder_of(const char *path)
{
    const char *file = basename(path);
    const size_t length = file > path ? (size_t)(file - path) - 1 : 0;
    const char *slash = memrchr(path, '/', length), *start = slash ? slash + 1 : path;
    return (span){start, (size_t)(path + length - start)};
}

static span all_of(const char *path)
{
    return (span){path, strlen(path)};
}

typedef span naming(const char *path);

static span name_by(naming *rule, const char *argument)
{
    const char *path = model_path(argument);
    return path > argument ? (span){argument, (size_t)(path - argument) - 1} : rule(path);
}

static bool tells_apart(naming *rule, const char *const *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const span name = name_by(rule, arguments[i]);
        if (name.length == 0)
            return false;
        for (size_t j = 0; j < i; j++) {
            const span other = name_by(rule, arguments[j]);
            if (other.length == name.length && memcmp(other.at, name.at, name.length) == 0)
                return false;
        }
    }
    return true;
}

span model_name(const char *const *arguments, size_t count, size_t index)
{
    static naming *const rules[] = {stem_of, folder_of};
    for (size_t i = 0; i < countof(rules); i++)
        if (tells_apart(rules[i], arguments, count))
            return name_by(rules[i], arguments[index]);
    return name_by(all_of, arguments[index]);
}
