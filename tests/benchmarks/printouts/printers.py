"""The Python and PSPP calls, and the calls known to be faulty, in the notation of calls.py."""

from calls import CLASS2, PAIR, Printer
from printers_r import ALPHA, EPI_KAPPA, R

REPORT = {"accuracy": "accuracy #", "precision_macro recall_macro f1_macro": "macro avg # # #"}
REPORT |= {"precision_weighted recall_weighted f1_weighted": "weighted avg # # #"}
POSITIVE_ROW = {"ppv sensitivity f1": r"(?m)^ @pos\s # # #"}
SAS = "Kappa # ASE # 95% Lower Conf Limit # 95% Upper Conf Limit #"
PYCM = "cm = ConfusionMatrix(list(@a), list(@b), classes=labels, digit=@places)\n"
PYCM_ALL = {"accuracy": "Overall ACC #", "cohen_kappa": r"\nKappa #"}
PYCM_CLASS = {"sensitivity": r"\nTPR\(.*?\) #", "ppv": r"\nPPV\(.*?\) #", "f1": r"\nF1\(.*?\) #"}
CROSSTABS = "CROSSTABS /TABLES=@a BY @b /STATISTICS=KAPPA /CELLS="
PSPP_KAPPA = {"cohen_kappa kappa_se": r"Kappa[|,] #[|,] #"}

PYTHON = [
    Printer(
        "scikit-learn",
        CLASS2,
        "print(classification_report(@a, @b))",
        POSITIVE_ROW | {"accuracy": "accuracy #"},
        "both",
    ),
    Printer(
        "scikit-learn",
        CLASS2,
        "print(confusion_matrix(@a, @b))\nprint(classification_report(@a, @b, digits=@places))",
        POSITIVE_ROW | {"accuracy": "accuracy #"},
        "both",
    ),
    Printer("scikit-learn", "classk", "print(classification_report(@a, @b, digits=@places))", REPORT),
    Printer(
        "scikit-learn",
        "classk",
        "print(pd.DataFrame(classification_report(@a, @b, output_dict=True)).T.round(3))",
        REPORT,
    ),
    Printer(
        "scikit-learn",
        CLASS2,
        "print(json.dumps(classification_report(@a, @b, output_dict=True), indent=2))",
        {"ppv sensitivity f1": '"@pos": { "precision": #, "recall": #, "f1-score": #', "accuracy": '"accuracy": #'},
        "both",
    ),
    Printer(
        "scikit-learn",
        CLASS2,
        "precision_score(@a, @b, pos_label='@pos')\nrecall_score(@a, @b, pos_label='@pos')",
        {"ppv sensitivity": r"\)\n#\n.*\n#"},
        "bare",
    ),
    Printer(
        "scikit-learn",
        PAIR,
        "pd.crosstab(df.@a, df.@b, margins=True)\ncohen_kappa_score(df.@a, df.@b)",
        {"cohen_kappa": r"score\(.*\n#"},
        "bare",
    ),
    Printer(
        "scikit-learn",
        "ordinal",
        "cohen_kappa_score(@a, @b, labels=labels, weights='@weights')",
        {"weighted": r"\)\n#"},
        "bare",
    ),
    Printer("scikit-learn", "scores", "roc_auc_score(@a == '@pos', @b)", {"auc": r"\)\n#"}, "bare"),
    Printer("statsmodels", PAIR, "print(cohens_kappa(table))", {"cohen_kappa kappa_se kappa_lower kappa_upper": SAS}),
    Printer(
        "statsmodels", "ordinal", "print(cohens_kappa(table, wt='@weights'))", {"weighted weighted_se": "Kappa # ASE #"}
    ),
    Printer(
        "statsmodels",
        "pair2",
        "print(table)\nprint(mcnemar(table, exact=True))",
        {"mcnemar_exact_p": "pvalue #"},
        "bare fixed",
    ),
    Printer(
        "statsmodels",
        "pair2",
        "print(mcnemar(table, exact=False, correction=False))",
        {"mcnemar_p mcnemar_statistic": "pvalue # statistic #"},
        "bare fixed",
    ),
    Printer(
        "statsmodels",
        "pairk",
        "print(SquareTable(table, shift_zeros=False).symmetry())",
        {"bowker_p bowker_statistic": "pvalue # statistic #"},
        "bare fixed",
    ),
    Printer(
        "statsmodels",
        "raters",
        "counts, _ = aggregate_raters(df.to_numpy(str))\nprint(fleiss_kappa(counts))",
        {"fleiss_kappa": r"\)\n#"},
        "bare",
    ),
    Printer(
        "pycm",
        CLASS2,
        PYCM + "print(cm)",
        PYCM_ALL | PYCM_CLASS | {"gwet_ac1": "Gwet AC1 #", "scott_pi": "Scott PI #"},
        "both",
    ),
    Printer("pycm", CLASS2, PYCM + "cm.print_matrix()\ncm.stat(summary=True)", PYCM_ALL | PYCM_CLASS, "both"),
    Printer(
        "pycm",
        "classk",
        PYCM + "cm.stat(summary=True)",
        PYCM_ALL | {"f1_macro": "F1 Macro #", "precision_macro": "PPV Macro #", "recall_macro": "TPR Macro #"},
    ),
    Printer(
        "pycm",
        PAIR,
        PYCM + "cm.stat(overall_param=['Kappa', 'Scott PI', 'Gwet AC1', 'Bennett S'], class_param=[])",
        {
            "cohen_kappa": r"\nKappa #",
            "scott_pi": "Scott PI #",
            "gwet_ac1": "Gwet AC1 #",
            "brennan_prediger": "Bennett S #",
        },
    ),
]

PSPP = [
    Printer("PSPP", PAIR, CROSSTABS + "COUNT.", PSPP_KAPPA, "luck"),
    Printer("PSPP", PAIR, CROSSTABS + "COUNT ROW.", PSPP_KAPPA, "luck"),
    Printer(
        "PSPP",
        "pair2",
        "NPAR TESTS /MCNEMAR @a WITH @b.",
        {"mcnemar_exact_p": r"Point Probability[\s\S]*?& @b[|,] ~[|,] #"},
        "bare fixed",
    ),
    Printer("PSPP", "scores", "ROC @b BY @a(1) /PLOT=NONE.", {"auc": r"Area Under[\s\S]*?#(?<=\.\d{3})"}),
]

PABAK = ("package_fault", ["other_statistic"], "PABAK is printed as 2po-1 although there are more than two categories.")
FAULTY = [
    Printer(
        "PSPP",
        PAIR,
        CROSSTABS + "COUNT.",
        PSPP_KAPPA,
        fault=("package_fault", [], "CROSSTABS exchanges the margins in kappa's standard error."),
    ),
    Printer(
        "irr",
        "raters",
        "kripp.alpha(t(data.matrix(d)))",
        ALPHA,
        fault=("package_fault", [], "kripp.alpha is too low on complete data with three or more raters."),
    ),
    Printer(
        "epiR",
        "pairk",
        "epi.kappa(tab, method = 'cohen')",
        EPI_KAPPA | {"brennan_prediger": r"\$pabak est lower upper 1 #"},
        fault=PABAK,
    ),
    Printer(
        "pycm", "classk", PYCM + "print(cm)", PYCM_ALL | {"brennan_prediger": "Kappa No Prevalence #"}, fault=PABAK
    ),
    Printer(
        "irr",
        "raters",
        "kappam.fleiss(d, exact = TRUE)",
        {"fleiss_kappa": "Kappa = #"},
        fault=("other_statistic", [], "With exact = TRUE the figure under the Fleiss heading is Conger's kappa."),
    ),
]

CALLS = R + PYTHON + PSPP
