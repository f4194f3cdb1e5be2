"""The R calls, in the notation of calls.py."""

from calls import CLASS2, CLASSES, PAIR, Printer

LIMITS = "cohen_kappa kappa_lower kappa_upper"
RATES = {"sensitivity specificity ppv npv": "Sensitivity : # Specificity : # Pos Pred Value : # Neg Pred Value : #"}
EXACT = "accuracy accuracy_clopper_pearson_lower accuracy_clopper_pearson_upper"
CARET = {EXACT: r"Accuracy : # 95% CI : \(#, #\)", "cohen_kappa": "Kappa : #"}
EPI = {
    "sensitivity": r"Sensitivity \* #",
    "specificity": r"Specificity \* #",
    "lr_positive": "Positive likelihood ratio #",
}
EPI |= {"ppv": r"Positive predictive value \* #", "npv": r"Negative predictive value \* #"}
EPI_KAPPA = {"observed_agreement expected_agreement": "obs exp 1 # #", LIMITS: r"\$kappa est se lower upper 1 # ~ # #"}
TIDY = {"accuracy": "accuracy binary #", "sensitivity": "sens binary #", "specificity": "spec binary #"}
TIDY |= {"mcc": "mcc binary #", "f1": "f_meas binary #"}
CHI = "squared = #, df = ~, p-value = #"
ROC = "r <- roc(d$@a, d$@b, levels = c('@neg', '@pos'), direction = '<'"
AUC = {"auc": "Area under the curve: #"}
ALPHA = {"krippendorff_alpha_nominal": "alpha = #"}

R = [
    Printer("irr", PAIR, "kappa2(d)", {"cohen_kappa": "Kappa = #"}),
    Printer(
        "irr",
        PAIR,
        "tab\nagree(d)\nkappa2(d, 'unweighted')",
        {"observed_agreement%": "agree = #", "cohen_kappa": "Kappa = #"},
    ),
    Printer("irr", "ordinal", "kappa2(data.matrix(d), weight = '@irr')", {"weighted": "Kappa = #"}, "named"),
    Printer("irr", "raters", "kappam.fleiss(d)", {"fleiss_kappa": "Kappa = #"}),
    Printer("irr", "raters", "kappam.fleiss(d, detail = TRUE)", {"fleiss_kappa": "Kappa = #"}),
    Printer("irr", "raters", "kappam.light(d)", {"light_kappa": "Kappa = #"}),
    Printer("irr", "gaps", "kripp.alpha(t(data.matrix(d)), 'nominal')", ALPHA, "luck"),
    Printer("irr", PAIR, "kripp.alpha(t(data.matrix(d)))", ALPHA),
    Printer(
        "psych",
        PAIR,
        "ck <- cohen.kappa(tab, alpha = 1 - @level)\n"
        "cat('kappa =', round(ck$kappa, 3), ' 95% CI', round(ck$confid[1, c(1, 3)], 3), fill = TRUE)",
        {LIMITS: "kappa = # 95% CI # #"},
    ),
    Printer(
        "psych",
        "pair2",
        "cohen.kappa(data.matrix(d))",
        {"kappa_lower cohen_kappa kappa_upper": "unweighted kappa # # #"},
        "fixed",
    ),
    Printer(
        "psych",
        "ordinal",
        "print(cohen.kappa(tab, w.exp = @power), digits = @places)",
        {"cohen_kappa weighted": "unweighted kappa ~ # ~ weighted kappa ~ #"},
    ),
    Printer("vcd", "pair2", "addmargins(tab)\nKappa(tab)", {"cohen_kappa kappa_se": "Unweighted # #"}, "fixed"),
    Printer(
        "vcd", "pair2", "confint(Kappa(tab), level = @level)", {"kappa_lower kappa_upper": "Unweighted # #"}, "fixed"
    ),
    Printer(
        "vcd",
        "ordinal",
        "print(Kappa(tab, weights = '@vcd'), CI = TRUE)",
        {"cohen_kappa kappa_se": "Unweighted # #", "weighted weighted_se": "Weighted # #"},
    ),
    Printer(
        "vcd",
        "ordinal",
        "tab\nKappa(tab, weights = '@vcd')",
        {"cohen_kappa kappa_se": "Unweighted # #", "weighted weighted_se": "Weighted # #"},
    ),
    Printer("DescTools", PAIR, "CohenKappa(tab, conf.level = @level)", {LIMITS: "upr.ci # # #"}),
    Printer("DescTools", PAIR, "CohenKappa(d$@a, d$@b)", {"cohen_kappa": r"\[1\] #"}, "bare"),
    Printer("DescTools", "ordinal", "CohenKappa(tab, weights = '@vcd', conf.level = 0.95)", {"weighted": "upr.ci #"}),
    Printer(
        "DescTools", "raters", "KappaM(d, method = 'Fleiss', conf.level = 0.95)", {"fleiss_kappa": "upr.ci #"}, "bare"
    ),
    Printer("DescTools", "raters", "KappaM(d, method = 'Conger')", {"conger_kappa": r"\[1\] #"}, "bare"),
    Printer(
        "DescTools", "pairk", "StuartMaxwellTest(tab)", {"stuart_maxwell_statistic stuart_maxwell_p": CHI}, "fixed luck"
    ),
    Printer("R stats", "pair2", "tab\nmcnemar.test(tab)", {"mcnemar_statistic mcnemar_p": CHI}, "fixed"),
    Printer(
        "R stats", "pair2", "mcnemar.test(d$@a, d$@b, correct = FALSE)", {"mcnemar_statistic mcnemar_p": CHI}, "fixed"
    ),
    Printer("R stats", "pairk", "tab\nmcnemar.test(tab)", {"bowker_statistic bowker_p": CHI}, "fixed"),
    Printer(
        "R stats",
        CLASSES,
        "addmargins(tab)\ncat('Accuracy:', sum(diag(tab)) / sum(tab), fill = TRUE)",
        {"accuracy": r"Accuracy: #"},
    ),
    Printer("caret", CLASS2, "confusionMatrix(d$@b, d$@a, positive = '@pos')", CARET | RATES),
    Printer("caret", CLASS2, "confusionMatrix(t(tab), mode = 'everything')", CARET | RATES | {"f1": "F1 : #"}),
    Printer(
        "caret",
        CLASS2,
        "confusionMatrix(d$@b, d$@a, mode = 'prec_recall')",
        CARET | {"ppv sensitivity f1": "Precision : # Recall : # F1 : #"},
    ),
    Printer(
        "caret",
        CLASS2,
        "round(confusionMatrix(d$@b, d$@a)$byClass[1:4], @places)",
        {"sensitivity specificity ppv npv": "Neg Pred Value # # # #"},
    ),
    Printer("caret", CLASSES, "confusionMatrix(d$@b, d$@a)$overall", {"accuracy cohen_kappa": "AccuracyNull # #"}),
    Printer("caret", "classk", "confusionMatrix(data = d$@b, reference = d$@a)", CARET),
    Printer("caret", CLASSES, "postResample(d$@b, d$@a)", {"accuracy cohen_kappa": "Kappa # #"}),
    Printer("yardstick", CLASS2, "cm <- conf_mat(d, @a, @b)\ncm\nsummary(cm)", TIDY),
    Printer(
        "yardstick",
        CLASS2,
        "scores <- metric_set(accuracy, sens, spec, mcc, f_meas)\nscores(d, truth = @a, estimate = @b)",
        TIDY,
    ),
    Printer(
        "yardstick",
        "classk",
        "scores <- metric_set(precision, recall, f_meas, kap)\nscores(d, truth = @a, estimate = @b)",
        {
            "precision_macro": "precision macro #",
            "recall_macro": "recall macro #",
            "f1_macro": "f_meas macro #",
            "cohen_kappa": "kap multiclass #",
        },
    ),
    Printer("yardstick", "scores", "roc_auc(d, @a, @b)", {"auc": "roc_auc binary #"}),
    Printer("pROC", "scores", ROC + ", ci = TRUE)\nr", AUC | {"auc_lower auc_upper": "CI: #-#"}),
    Printer("pROC", "scores", ROC + ")\nauc(r)", AUC),
    Printer(
        "pROC",
        "scores",
        ROC + ")\nci <- ci.auc(r, conf.level = @level)\n"
        "cat(sprintf('AUC %.3f (95%% CI %.3f-%.3f)', ci[2], ci[1], ci[3]), fill = TRUE)",
        {"auc auc_lower auc_upper": r"AUC # \(95% CI #-#"},
    ),
    Printer(
        "pROC",
        "cut",
        "r <- roc(d$@a, d$@score, levels = c('@neg', '@pos'), direction = '<')\n"
        "coords(r, @threshold, input = 'threshold', ret = c('sensitivity', 'specificity', 'ppv', 'npv'))",
        {"sensitivity specificity ppv npv": r"npv\s+\S+ # # # #"},
        "ge",
    ),
    Printer("epiR", CLASS2, "epi.tests(t(tab), conf.level = 0.95)", EPI),
    Printer("epiR", CLASS2, "epi.tests(t(tab), method = 'wilson', digits = @places)", EPI),
    Printer(
        "epiR",
        CLASS2,
        "summary(epi.tests(t(tab), conf.level = @level))",
        {
            "sensitivity sensitivity_clopper_pearson_lower sensitivity_clopper_pearson_upper": r"\bse # # #",
            "specificity": r"\bsp #",
            "ppv": "pv.pos #",
            "npv": "pv.neg #",
            "accuracy": "diag.ac #",
        },
    ),
    Printer("epiR", "pair2", "epi.kappa(tab, method = 'cohen')", EPI_KAPPA, "fixed"),
    Printer("epiR", "pair2", "epi.kappa(tab, method = 'fleiss', alternative = 'greater')", EPI_KAPPA, "fixed"),
]
