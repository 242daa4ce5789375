/* Every option, one row each: OPTION(ID, name, when it is used, kind(member of `options`), how a
 * usage text shows the value, summary, and any other members of option_description).
 *
 * The rows give the enum, the parser and the help. `./dev options` writes them into the OpenAPI
 * specification and the man page. */

// clang-format off
OPTION(COST_RATIO, "cost_ratio", FOR_REPORT, NUMBERS(metrics.cost_ratio, cost_ratios), "R[,R...]",
       "cost of a false negative, in false positives", .range = RANGE(1e-100, 1e100), .usual = "1",
       .details = "With many classes, one value or one for each class.")
OPTION(COST_MATRIX, "cost_matrix", FOR_REPORT, MATRIX(cost_matrix), "C,C;C,C",
       "cost of each confusion, a row for each true class", .range = RANGE(0, 1e100),
       .details = "It is for multiclass data of up to 256 classes, in the report's order.")
OPTION(REVIEW_COST, "review_cost", FOR_REPORT, NUMBER(metrics.review_cost), "C",
       "add the cheapest band of scores to review, at this cost a row", .range = RANGE(0, 1e100))
OPTION(MAX_REVIEW_RATE, "max_review_rate", FOR_REPORT, NUMBER(metrics.max_review_rate), "P",
       "review at most this share of the cases", .range = RANGE(0, 1))
OPTION(PREVALENCE, "prevalence", FOR_REPORT, NUMBER(metrics.prevalence), "P",
       "share of positives in deployment", .range = OPEN_RANGE(0, 1),
       .details = "The classes of binary data are reweighted to it.")
OPTION(THRESHOLD, "threshold", FOR_REPORT, NUMBERS(metrics.threshold, thresholds), "T[,T...]",
       "where the metrics are taken", .usual = "0.5",
       .details = "Multilabel takes one for each class too, and a comparison of binary models one "
                  "for each model. Without it, logits and margins are cut "
                  "at 0, and other scores outside [0, 1] at the least-cost threshold.")
OPTION(SCORE_TYPE, "score_type", FOR_REPORT,
       CHOICE(score_type, "float64", "float32", "float16", "bfloat16"), nullptr,
       "type that the model gave its scores in",
       .details = "A threshold is compared in this type. A tensor's own type is the default.")
OPTION(TRANSFORM, "transform", FOR_CLASSES, TRANSFORMS(transform, metrics.transform), nullptr,
       "turn logits or confidences into probabilities",
       .details = "Thresholds are then probabilities. With confidence, each score is that of the "
                  "row's prediction. With none, the scores are taken as they are, whatever they "
                  "look like.")
OPTION(DIRECTION, "direction", FOR_CLASSES, CHOICE(metrics.direction, "higher", "lower"), nullptr,
       "which scores mean positive", .usual = "higher",
       .details = "With lower, as for distances and p-values, a row is positive when its score is "
                  "at or below the threshold.")
OPTION(BETA, "beta", FOR_REPORT, NUMBER(metrics.beta), "B",
       "weight of recall in f_beta", .range = RANGE(0, 1e100), .usual = "1")
OPTION(POSITIVE, "positive", FOR_CLASSES, LABEL(positive), "LABEL",
       "the positive class",
       .details = "It is evident for 0/1, -1/1, false/true, no/yes and negative/positive.")
OPTION(CLASSES, "classes", FOR_CLASSES, LABELS(classes), "A,B,...",
       "class of each score column; order of the report")
OPTION(IGNORE_LABEL, "ignore_label", FOR_CLASSES, LABELS(ignore_label), "LABEL[,...]",
       "skip the rows that have this label", .usual = "-100",
       .details = "They are counted in rows_ignored. With none, every label is a class.")
OPTION(TASK, "task", FOR_CLASSES, CHOICE(task, "binary", "multiclass", "multilabel"), nullptr,
       "the task, where the shapes do not tell")
OPTION(OBJECTIVE, "objective", FOR_REPORT,
       CHOICE(metrics.objective, "cost", "f_beta", "youden", "mcc", "recall", "precision"), nullptr,
       "what the recommendation optimises", .usual = "cost")
OPTION(MIN_RECALL, "min_recall", FOR_REPORT, NUMBER(metrics.min_recall), "P",
       "recommend only cuts with at least this recall", .range = RANGE(0, 1))
OPTION(MIN_PRECISION, "min_precision", FOR_REPORT, NUMBER(metrics.min_precision), "P",
       "recommend only cuts with at least this precision", .range = RANGE(0, 1))
OPTION(MAX_FPR, "max_fpr", FOR_REPORT, NUMBER(metrics.max_fpr), "P",
       "recommend only cuts with at most this FPR", .range = RANGE(0, 1),
       .details = "The false positive rate is 1 minus the specificity.")
OPTION(MAX_ALERT_RATE, "max_alert_rate", FOR_REPORT, NUMBER(metrics.max_alert_rate), "P",
       "recommend only cuts that flag at most this share", .range = RANGE(0, 1))
OPTION(ASSURANCE, "assurance", FOR_REPORT, NUMBER(metrics.assurance), "P",
       "chance that floors and requirements hold on new data", .range = OPEN_RANGE(0, 1))
OPTION(AT, "at", FOR_REPORT, TARGETS(at), "KIND:VALUE,...",
       "add operating points, such as fpr:0.01,alerts:500",
       .details = "The kinds are threshold, recall, fpr, precision, alert_rate and alerts.")
OPTION(PARTIAL_FPR, "partial_fpr", FOR_REPORT, NUMBER(metrics.partial_fpr), "P",
       "add partial_auroc, up to this FPR", .range = RANGE(1e-100, 1), .usual = "0.1")
OPTION(TOP_K, "top_k", FOR_REPORT, WHOLE(metrics.top_k), "K",
       "add top-k accuracy, for multiclass data")
OPTION(CONFIDENCE, "confidence", FOR_REPORT, NUMBER(metrics.confidence), "P",
       "add intervals at this level", .range = OPEN_RANGE(0, 1))
OPTION(BOOTSTRAP, "bootstrap", FOR_REPORT, WHOLE(metrics.bootstrap), "N",
       "number of resamples", .usual = "0",
       .details = "It is 0, or 2 or more, and implies a confidence of 0.95.")
OPTION(SEED, "seed", FOR_REPORT, WHOLE(metrics.seed), "N",
       "seed of the resamples", .usual = "0")
OPTION(TEST, "test", FOR_REPORT, TEXTS(tests), "PATH,...",
       "test these in each pair of models, such as auprc",
       .details = "Where there is no closed form, a paired bootstrap takes 1,000 resamples, or as "
                  "many as bootstrap says.")
OPTION(BASELINE, "baseline", FOR_REPORT, TEXT(baseline), "MODEL",
       "compare each other model with this one alone",
       .details = "Requirements then apply to the others, and may bound change.PATH.")
OPTION(WORST, "worst", FOR_REPORT, WHOLE(metrics.worst), "N",
       "list this many of the rows that are most wrong",
       .details = "They have the highest log loss, or are ranked most wrongly if the scores are not "
                  "probabilities.")
OPTION(MAX_POINTS, "max_points", FOR_REPORT, WHOLE_OR_ALL(metrics.max_points), "N|all",
       "most points in a curve; 0 for no curves", .usual = "256",
       .details = "A curve has 3 or more.")
OPTION(CLASS_AXIS, "class_axis", FOR_READING, NUMBER(class_axis), "N",
       "axis of the scores that runs over the classes", .range = RANGE(-7, 7),
       .details = "Axes count from 0, or from -1 for the last. It is needed only where the shapes "
                  "fit two.")
OPTION(MISSING, "missing", FOR_READING, MISSING_RULES(missing, drop_missing), nullptr,
       "what to do with incomplete rows", .usual = "refuse",
       .details = "A cell is missing if it is empty, null, NA or NaN. With unlabelled, a row may "
                  "lack its label, and nothing else.")
OPTION(BY, "by", FOR_REPORT, TEXTS(by), "NAME,...",
       "report by these of the group columns, or by none")
OPTION(WHERE, "where", FOR_REPORT, TEXTS(where), "NAME:VALUE,...",
       "keep the rows that have these values in group columns",
       .details = "A row must have one of the values given for each column that is named.")
OPTION(REQUIRE, "require", FOR_REPORT, TEXTS(requirements), "PATH>=X,...",
       "bounds that the report must meet, such as auroc>=0.9",
       .details = "It adds checks and passed. A bound is set with >=, <=, > or <.")
OPTION(FIELDS, "fields", FOR_REPORT, TEXTS(fields), "PATH,...",
       "compute and give only these, such as auroc,metrics.f1",
       .details = "A path passes through lists, as in groups.auroc. The word default stands for the "
                  "usual report.")
OPTION(HEADER, "header", FOR_READING, CHOICE(header, "auto", "none", "first"), nullptr,
       "whether delimited text starts with a header", .usual = "auto",
       .details = "With none, choose columns by position, as in @1.")
OPTION(TIME_FORMAT, "time_format", FOR_READING,
       CHOICE(time_format, "auto", "ymd", "dmy", "mdy", "seconds", "milliseconds"), nullptr,
       "how to read times that have two readings", .usual = "auto",
       .details = "It gives the order of dates such as 03/04/2027 and 20270304, or the unit of Unix "
                  "times.")
OPTION(TIME, "time", FOR_READING, MOMENT(time), "TIME",
       "time of a stored batch that has no column of times", .runs_only = true,
       .details = "Without it, a new batch takes its arrival, and a replaced one keeps its time.")
OPTION(KEEP, "keep", FOR_READING, LIFETIME(keep), "DURATION",
       "delete the run's batches once all their rows are this old", .runs_only = true,
       .usual = "forever",
       .details = "The run keeps it, as in 90d, until a later batch gives another value.")
OPTION(FROM, "from", FOR_REPORT, MOMENT(from), "TIME",
       "keep the rows from this time on",
       .details = "A time is a date in ISO 8601, a Unix time, or relative, as in now-7d or now-7d/d.")
OPTION(TO, "to", FOR_REPORT, MOMENT(to), "TIME",
       "keep the rows before this time")
OPTION(STEP, "step", FOR_REPORT, DURATION(step), "DURATION",
       "give a series with steps of this length, such as 1d",
       .details = "The units are ms, s, m, h, d, w, mo and y.")
OPTION(WINDOW, "window", FOR_REPORT, DURATION(window), "DURATION",
       "let each step cover this long, up to its end")
OPTION(REFERENCE, "reference", FOR_REPORT, TEXT(reference), "RUN",
       "add the drift of the scores from those of this run", .runs_only = true,
       .details = "All of its rows count, whatever from and to say.")
OPTION(TITLE, "title", FOR_REPORT, TEXT(title), "TEXT", "heading of an HTML report")
OPTION(SOURCE, "source", FOR_REPORT, TEXT(source), "TEXT",
       "what an HTML report names as its data", .details = "By default, the file or the run.")
OPTION(FORMAT, "format", FOR_REPORT,
       CHOICE(format, "json", "text", "html", "svg", "markdown", "csv", "prometheus"), nullptr,
       "form of the report")
OPTION(PLOT, "plot", FOR_REPORT,
       CHOICE(plot, "roc", "pr", "cost", "confusion", "calibration", "histogram",
              "thresholds", "gains", "net_benefit", "groups", "series"),
       nullptr, "what an SVG shows", .usual = "roc")
OPTION(X_SCALE, "x_scale", FOR_REPORT, CHOICE(x_scale, "auto", "linear", "log"), nullptr,
       "scale along the bottom of plots", .usual = "auto",
       .details = "On a ROC curve, `log` shows the low false positive rates.")

/* Last, each role has an option that chooses its columns. */
#define X(NAME, name, ...)                                                                         \
    OPTION(NAME, #name, FOR_COLUMNS, COLUMN(columns[ROLE_##NAME]), nullptr, nullptr,               \
           .role = &roles[ROLE_##NAME])
PLAIN_ROLES(X)
#undef X
#define X(NAME, name, ...)                                                                         \
    OPTION(NAME, #name, FOR_COLUMNS, NUMBER_OR_COLUMN(metrics.name, columns[ROLE_##NAME]),         \
           nullptr, nullptr, .role = &roles[ROLE_##NAME], .range = RANGE(0, 1e100),                \
           .usual = ROLE_##NAME == ROLE_HIT_COST ? "0" : "1",                                      \
           .details = "Costs in money take the place of cost_ratio. A stored run keeps a column, " \
                      "and its reports take a number.")
COST_ROLES(X)
#undef X
// clang-format on
