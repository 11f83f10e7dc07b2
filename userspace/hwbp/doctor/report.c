// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "lib/colour.h"
#include "lib/json.h"
#include "lib/text.h"
#include "report.h"

static const struct {
	const char *ktap, *json;
	enum colour colour;
} outcomes[OUTCOMES] = {
	[OUTCOME_PASS] = { "ok", "pass", COLOUR_GREEN },
	[OUTCOME_FAIL] = { "not ok", "fail", COLOUR_RED },
	[OUTCOME_SKIP] = { "ok", "skip", COLOUR_YELLOW },
};

static void print_diagnostic(const char *name, const char *label, const char *text)
{
	printf("# %s: %s: ", name, label);
	text_print(stdout, text);
	putchar('\n');
}

static void print_feature(const struct feature *feature)
{
	printf("# feature: %-30s %s", feature->name, feature->lacks[0] ? "no, lacks" : "yes");
	for (const char *const *option = feature->lacks; *option; option++)
		printf(" CONFIG_%s", *option);
	putchar('\n');
}

/* In KTAP a test's diagnostics come before its result. */
static void print_ktap(unsigned int number, const char *name, const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->count; i++) {
		const struct finding *finding = &verdict->findings[i];

		print_diagnostic(name, finding->is_fault ? "cause" : "note", finding->cause);
		print_diagnostic(name, "remedy", finding->remedy);
	}
	for (size_t i = 0; i < verdict->feature_count; i++)
		print_feature(&verdict->features[i]);

	colour_printf(stdout, outcomes[verdict->outcome].colour, "%s",
		      outcomes[verdict->outcome].ktap);
	printf(" %u %s", number, name);
	if (verdict->summary[0]) {
		fputs(verdict->outcome == OUTCOME_SKIP ? " # SKIP " : " # ", stdout);
		text_print(stdout, verdict->summary);
	}
	putchar('\n');
	fflush(stdout);
}

static void add_features(struct json *features, const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->feature_count; i++) {
		struct json *entry = json_add_object(features, NULL), *lacks;

		json_add_string(entry, "name", verdict->features[i].name);
		lacks = json_add_array(entry, "lacks");
		for (const char *const *option = verdict->features[i].lacks; *option; option++)
			json_add_string(lacks, NULL, *option);
	}
}

static void add_json(struct json *checks, const char *name, const struct verdict *verdict)
{
	struct json *check = json_add_object(checks, NULL);
	struct json *faults, *notes;

	json_add_string(check, "name", name);
	json_add_string(check, "result", outcomes[verdict->outcome].json);
	json_add_string(check, "state", verdict->state);
	json_add_string(check, "summary", verdict->summary);
	faults = json_add_array(check, "faults");
	notes = json_add_array(check, "notes");
	for (size_t i = 0; i < verdict->count; i++) {
		const struct finding *finding = &verdict->findings[i];
		struct json *entry = json_add_object(finding->is_fault ? faults : notes, NULL);

		json_add_string(entry, "cause", finding->cause);
		json_add_string(entry, "remedy", finding->remedy);
	}
	if (verdict->feature_count)
		add_features(json_add_array(check, "features"), verdict);
}

void report_begin(struct report *report, bool json, const struct utsname *kernel,
		  unsigned int checks)
{
	*report = (struct report){};
	if (!json) {
		printf("KTAP version 1\n1..%u\n# Linux %s on %s\n", checks, kernel->release,
		       kernel->machine);
		return;
	}
	report->root = json_new();
	json_add_string(report->root, "kernel", kernel->release);
	json_add_string(report->root, "machine", kernel->machine);
	report->checks = json_add_array(report->root, "checks");
}

void report_check(struct report *report, const char *name, const struct verdict *verdict)
{
	report->totals[verdict->outcome]++;
	if (report->root)
		add_json(report->checks, name, verdict);
	else
		print_ktap(++report->number, name, verdict);
}

void report_end(struct report *report)
{
	const unsigned int *totals = report->totals;

	if (!report->root) {
		printf("# %u passed, %u failed, %u skipped\n", totals[OUTCOME_PASS],
		       totals[OUTCOME_FAIL], totals[OUTCOME_SKIP]);
		return;
	}
	json_add_int(report->root, "passed", totals[OUTCOME_PASS]);
	json_add_int(report->root, "failed", totals[OUTCOME_FAIL]);
	json_add_int(report->root, "skipped", totals[OUTCOME_SKIP]);
	json_print(stdout, report->root);
}
