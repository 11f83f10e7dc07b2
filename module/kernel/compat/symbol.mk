# SPDX-License-Identifier: GPL-2.0
$(call hwbp-probe,HAVE_KALLSYMS_MATCH,include/linux/kallsyms.h,kallsyms_on_each_match_symbol)
$(call hwbp-probe,HAVE_KALLSYMS_MODULE_ARG,include/linux/kallsyms.h,on_each_symbol.*struct module)
$(call hwbp-probe,HAVE_MODULE_GPL_SYMS,include/linux/module.h,num_gpl_syms)
$(call hwbp-probe,HAVE_MODULE_MEMORY,include/linux/module.h,struct module_memory\b)
