//go:build ignore

/* libisl as judge and as rival of jscop's scheduler.
 *
 *   isl_schedule [ISL OPTIONS] < JOB
 *
 * The job is either "constraints", a .sc file and a schedule tree, or "scop", a context, domain,
 * reads, writes, original schedule and a schedule tree; a NUL byte ends each part. The tree is
 * jscop's. The answer is "valid" or "invalid"; libisl's best time in microseconds; and for each
 * statement its name and the members and rank of its first band, in jscop's tree and in libisl's.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <isl/aff.h>
#include <isl/flow.h>
#include <isl/map.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

static char *part(void) {
  char *text = NULL;
  size_t size = 0;
  if (getdelim(&text, &size, '\0', stdin) < 0) exit(2);
  return text;
}

static double microseconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
  return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

struct scop {
  isl_set *context;
  isl_union_set *domain;
  isl_union_map *reads, *writes, *order;
};

/* Relates each sink to the last write before it, and to the given reads since then. */
static isl_union_map *flow(struct scop *s, isl_union_map *sinks, isl_union_map *reads) {
  isl_union_access_info *access = isl_union_access_info_from_sink(isl_union_map_copy(sinks));
  access = isl_union_access_info_set_must_source(access, isl_union_map_copy(s->writes));
  if (reads) access = isl_union_access_info_set_may_source(access, isl_union_map_copy(reads));
  access = isl_union_access_info_set_schedule_map(access, isl_union_map_copy(s->order));
  isl_union_flow *result = isl_union_access_info_compute_flow(access);
  isl_union_map *dependences = isl_union_flow_get_may_dependence(result);
  isl_union_flow_free(result);
  return dependences;
}

static isl_schedule_constraints *constraints_of(struct scop *s) {
  isl_union_map *all = isl_union_map_union(flow(s, s->reads, NULL), flow(s, s->writes, s->reads));
  all = isl_union_map_coalesce(all);
  isl_schedule_constraints *c = isl_schedule_constraints_on_domain(isl_union_set_copy(s->domain));
  c = isl_schedule_constraints_set_validity(c, isl_union_map_copy(all));
  c = isl_schedule_constraints_set_coincidence(c, isl_union_map_copy(all));
  return isl_schedule_constraints_set_proximity(c, all);
}

/* Every instance has a time, and no two different instances of a validity edge are tied or reversed. */
static int is_valid(isl_schedule *tree, isl_schedule_constraints *c, isl_set *context) {
  isl_union_set *domain = isl_union_set_intersect_params(isl_schedule_constraints_get_domain(c), isl_set_copy(context));
  isl_union_map *times = isl_union_map_intersect_domain(isl_schedule_get_map(tree), isl_union_set_copy(domain));
  isl_union_map *edges = isl_union_map_subtract(isl_schedule_constraints_get_validity(c), isl_union_set_identity(isl_union_set_copy(domain)));
  isl_union_map *not_before = isl_union_map_lex_ge_union_map(isl_union_map_copy(times), isl_union_map_copy(times));
  return isl_union_map_is_disjoint(edges, not_before) == 1 && isl_union_map_is_single_valued(times) == 1 &&
         isl_union_set_is_subset(domain, isl_union_map_domain(times)) == 1;
}

struct band {
  isl_set *statement;
  int members, rank, row;
  isl_mat *rows;
};

static isl_stat read_row(isl_set *where, isl_aff *value, void *user) {
  struct band *b = user;
  for (int d = 0; d < isl_mat_cols(b->rows); d++)
    b->rows = isl_mat_set_element_si(b->rows, b->row, d, (int)(720 * isl_val_get_d(isl_aff_get_coefficient_val(value, isl_dim_in, d))));
  return isl_stat_ok;
}

static isl_bool find_band(isl_schedule_node *node, void *user) {
  struct band *b = user;
  if (isl_schedule_node_get_type(node) != isl_schedule_node_band) return isl_bool_true;
  isl_union_set *own = isl_union_set_from_set(isl_set_copy(b->statement));
  if (isl_union_set_is_disjoint(isl_schedule_node_get_domain(node), own)) return isl_bool_false;
  b->members = isl_schedule_node_band_n_member(node);
  b->rows = isl_mat_add_zero_rows(isl_mat_alloc(isl_set_get_ctx(b->statement), 0, isl_set_dim(b->statement, isl_dim_set)), b->members);
  isl_multi_union_pw_aff *rows = isl_schedule_node_band_get_partial_schedule(node);
  for (b->row = 0; b->row < b->members; b->row++) {
    isl_space *space = isl_space_add_dims(isl_space_from_domain(isl_set_get_space(b->statement)), isl_dim_out, 1);
    isl_pw_aff_foreach_piece(isl_union_pw_aff_extract_pw_aff(isl_multi_union_pw_aff_get_at(rows, b->row), space), read_row, b);
  }
  b->rank = isl_mat_rank(b->rows);
  return isl_bool_false;
}

static isl_stat print_bands(isl_set *statement, void *user) {
  isl_schedule **trees = user;
  printf("%s", isl_set_get_tuple_name(statement));
  for (int i = 0; i < 2; i++) {
    struct band b = {.statement = statement};
    isl_schedule_foreach_schedule_node_top_down(trees[i], find_band, &b);
    printf(" %d %d", b.members, b.rank);
  }
  printf("\n");
  return isl_stat_ok;
}

int main(int argc, char **argv) {
  struct isl_options *options = isl_options_new_with_defaults();
  isl_options_parse(options, argc, argv, ISL_ARG_ALL);
  isl_ctx *ctx = isl_ctx_alloc_with_options(&isl_options_args, options);
  isl_options_set_on_error(ctx, ISL_ON_ERROR_ABORT);

  struct scop s = {0};
  isl_schedule_constraints *c = NULL;
  if (strcmp(part(), "constraints") == 0) {
    c = isl_schedule_constraints_read_from_str(ctx, part());
    s.context = isl_schedule_constraints_get_context(c);
  } else {
    s.context = isl_set_read_from_str(ctx, part());
    s.domain = isl_union_set_read_from_str(ctx, part());
    s.reads = isl_union_map_intersect_domain(isl_union_map_read_from_str(ctx, part()), isl_union_set_copy(s.domain));
    s.writes = isl_union_map_intersect_domain(isl_union_map_read_from_str(ctx, part()), isl_union_set_copy(s.domain));
    s.order = isl_union_map_read_from_str(ctx, part());
  }
  isl_schedule *trees[2] = {isl_schedule_read_from_str(ctx, part())};
  if (s.domain) c = constraints_of(&s);
  printf("%s\n", is_valid(trees[0], c, s.context) ? "valid" : "invalid");
  fflush(stdout);
  alarm(10); /* libisl does not finish on every input */
  double best = 1e18;
  for (int run = 0; run < 3; run++) {
    double start = microseconds();
    if (s.domain) c = constraints_of(&s);
    trees[1] = isl_schedule_constraints_compute_schedule(isl_schedule_constraints_copy(c));
    double elapsed = microseconds() - start;
    if (elapsed < best) best = elapsed;
  }
  printf("%.0f\n", best);
  isl_union_set_foreach_set(isl_schedule_constraints_get_domain(c), print_bands, trees);
  return 0;
}
