/* flow-judge PROBLEM.ai: compares the five lines that .ci/flow prints, on stdin, with libisl's answers. */
#include <stdio.h>

#include <isl/flow.h>
#include <isl/stream.h>
#include <isl/union_map.h>

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		isl_union_map *(*get)(isl_union_flow *);
	} results[] = {
		{ "must", isl_union_flow_get_must_dependence },
		{ "may", isl_union_flow_get_may_dependence },
		{ "full", isl_union_flow_get_full_may_dependence },
		{ "must_no_source", isl_union_flow_get_must_no_source },
		{ "may_no_source", isl_union_flow_get_may_no_source },
	};
	FILE *problem = argc == 2 ? fopen(argv[1], "r") : NULL;
	if (!problem) {
		fputs("usage: flow-judge PROBLEM.ai < ANSWERS\n", stderr);
		return 2;
	}
	isl_ctx *ctx = isl_ctx_alloc();
	isl_union_flow *flow = isl_union_access_info_compute_flow(isl_union_access_info_read_from_file(ctx, problem));
	isl_stream *answers = isl_stream_new_file(ctx, stdin);
	int wrong = 0;
	for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
		isl_union_map *want = results[i].get(flow), *got = isl_stream_read_union_map(answers);
		if (isl_union_map_is_equal(got, want) != isl_bool_true) {
			printf("%s: %s\n  libisl: %s\n  jscop:  %s\n", argv[1], results[i].name,
			       isl_union_map_to_str(want), isl_union_map_to_str(got));
			wrong = 1;
		}
	}
	return wrong;
}
