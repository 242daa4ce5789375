"""Writes the rows of api/options/list.h and cutline/rates.h, which describe_options prints on
standard input, into the OpenAPI specification and the man page. The rest of the specification is
only laid out afresh."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 100
PARAMETER = "#/components/parameters/"
READING = {"classes", "reading", "columns"}
REPORTING = {"classes", "report"}
# The uses of the options that each operation takes, and whether it concerns a stored run.
OPERATIONS = {
    "evaluate": (READING | REPORTING, False),
    "compare": (READING | REPORTING, False),
    "listRuns": (REPORTING, True),
    "runReport": (REPORTING, True),
    "runCompare": (REPORTING, True),
    "addBatch": (READING, True),
    "putBatch": (READING, True),
}
NOT_IN_A_LIST = {"step", "window", "format", "plot"}
SECTIONS = {"Columns": {"columns", "reading"}, "Classes": {"classes"}, "The report": {"report"}}


def description(row: Json) -> str:
    """A default is given in words: clients would send one in the schema, over the body's value."""
    summary = row["summary"][0].upper() + row["summary"][1:] + "."
    usual = row["usual"] and f"The default is {row['usual']}."
    optional = row["use"] == "columns" and row["name"] != "labels"
    none = "The name none ignores a column that has the usual name." if optional else ""
    return " ".join(part for part in (summary, row["details"], usual, none) if part)


def number_schema(row: Json, kind: str) -> Json:
    schema: Json = {"type": kind, "minimum": 0} if kind == "integer" else {"type": kind}
    keys = ("exclusiveMinimum", "exclusiveMaximum") if row["open"] else ("minimum", "maximum")
    for key, bound in zip(keys, (row["low"], row["high"]), strict=True):
        if bound is not None:
            schema[key] = int(bound) if bound % 1 == 0 and abs(bound) < 2**53 else bound
    return schema


def item_schema(row: Json, in_body: bool) -> Json:
    text = {"type": "string", "minLength": 1}
    if row["choices"]:
        return {"type": "string", "enum": row["choices"]}
    match row["type"]:
        case "number" | "integer":
            return number_schema(row, row["type"])
        case "integer or all" if in_body:
            return {
                "anyOf": [number_schema(row, "integer"), {"type": "string", "pattern": "^all$"}]
            }
        case "integer or all":
            return {"type": "string", "pattern": "^([0-9]+|all)$"}
        case "number or string" if in_body:
            return {"anyOf": [number_schema(row, "number"), text]}
        case "label" if in_body:
            return {"$ref": "#/components/schemas/Label"}
    return text


def array_of(item: Json) -> Json:
    return {"type": "array", "items": item, "minItems": 1}


def parameter(row: Json) -> Json:
    item = item_schema(row, in_body=False)
    head = {"name": row["name"], "in": "query", "description": description(row)}
    return head | (
        {"explode": False, "schema": array_of(item)} if row["list"] else {"schema": item}
    )


def body_member(row: Json) -> Json:
    item = item_schema(row, in_body=True)
    if row["matrix"]:
        return array_of(array_of(item))
    if row["list"] and row["type"] == "number":
        return {"anyOf": [item, array_of(item)]}
    return array_of(item) if row["list"] else item


def uses_of(row: Json) -> set[str]:
    """A number in place of a column shapes the report."""
    return {row["use"], "report"} if row["type"] == "number or string" else {row["use"]}


def write_specification(spec: Json, rows: list[Json]) -> None:
    components = spec["components"]
    written = {row["name"]: parameter(row) for row in rows}
    others = {k: v for k, v in components["parameters"].items() if k not in written}
    components["parameters"] = written | others
    components["schemas"]["Options"]["properties"] = {
        row["name"]: body_member(row) for row in rows if row["use"] != "columns"
    }
    for operation in (o for path in spec["paths"].values() for o in path.values()):
        if operation["operationId"] in OPERATIONS:
            uses, stored = OPERATIONS[operation["operationId"]]
            left_out = NOT_IN_A_LIST if operation["operationId"] == "listRuns" else set()
            own = [
                given
                for given in operation["parameters"]
                if given.get("$ref", "").removeprefix(PARAMETER) not in written
            ]
            operation["parameters"] = own + [
                {"$ref": PARAMETER + row["name"]}
                for row in rows
                if uses_of(row) & uses
                and (stored or not row["runs_only"])
                and row["name"] not in left_out
            ]


def write_rates(spec: Json, rates: list[Json]) -> None:
    properties = spec["components"]["schemas"]["OperatingPoint"]["properties"]
    for rate in rates:
        properties[rate["name"]] = number_schema(rate | {"open": False}, "number") | {
            "type": ["number", "null"],
            "description": f"The {rate['summary']}.",
        }
    names = ["threshold", "cost", *(rate["name"] for rate in rates), "f_beta"]
    spec["components"]["schemas"]["PointIntervals"]["properties"] = {
        name: {"$ref": "#/components/schemas/OpenInterval"} for name in names
    }


def write_group_summary(spec: Json, rates: list[Json]) -> None:
    schemas = spec["components"]["schemas"]
    others = ["f_beta", "top_k_accuracy", "hamming_loss", "jaccard"]
    names = ["auroc", "auprc", *(rate["name"] for rate in rates), *others]
    schemas["GroupStatistics"]["properties"] = {n: {"type": ["number", "null"]} for n in names}
    schemas["WorstGroups"]["properties"] = {n: {"description": "A label, or null."} for n in names}


def laid_out(value: Any, indent: int = 0, taken: int = 0) -> str:
    """JSON in which whatever fits on a line is on one."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or indent + taken + len(line) < WIDTH:
        return line
    inner = " " * (indent + 2)
    if isinstance(value, list):
        items = [inner + laid_out(item, indent + 2) for item in value]
    else:
        heads = {f"{json.dumps(key)}: ": member for key, member in value.items()}
        items = [inner + head + laid_out(v, indent + 2, len(head)) for head, v in heads.items()]
    return line[0] + "\n" + ",\n".join(items) + "\n" + " " * indent + line[-1]


def man_entry(row: Json) -> str:
    flag = "--" + row["name"].replace("_", "-")
    argument = "|".join(row["choices"]) or row["argument"]
    sentences = description(row).replace("\\", "\\e").replace("`", "").replace(". ", ".\n")
    return f".TP\n\\fB{flag}\\fR \\fI{argument}\\fR\n{sentences}\n".replace("-", "\\-")


def with_options(page: str, rows: list[Json]) -> str:
    for title, uses in SECTIONS.items():
        entries = "".join(man_entry(r) for r in rows if r["use"] in uses and not r["runs_only"])
        part = re.search(rf'^\.\\" {title}: begin.*\n((?s:.*?))^\.\\" end', page, re.MULTILINE)
        assert part, f"The man page lacks the markers of {title}."
        page = page[: part.start(1)] + entries + page[part.end(1) :]
    return page


def main() -> None:
    lists = json.load(sys.stdin)
    rows = lists["options"]
    specification, manual = ROOT / "api" / "openapi.json", ROOT / "docs" / "cutline.1"
    spec = json.loads(specification.read_text())
    write_specification(spec, rows)
    write_rates(spec, lists["rates"])
    write_group_summary(spec, lists["rates"])
    specification.write_text(laid_out(spec) + "\n")
    manual.write_text(with_options(manual.read_text(), rows))


if __name__ == "__main__":
    main()
