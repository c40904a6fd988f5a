package apply_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pixelExpression returns C that computes with narrow integers, and is defined for all of them under -fwrapv.
func pixelExpression(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		return pick("u8[i]", "u8[i + 1]", "u8[i + 2]", "s8[i]", "s8[i + 1]", "u16[i]", "s16[i]", "s8[0]", "u8[0]", "1", "3", "127", "128", "255", "256", "-5", "32767")
	}
	return strings.NewReplacer("X", pixelExpression(r, depth-1), "Y", pixelExpression(r, r.IntN(depth)), "N", fmt.Sprint(1+r.IntN(17))).Replace(pick(
		"(X + Y)", "(X + Y)", "(X - Y)", "(X * Y)", "(X * N)", "(X & Y)", "(X | Y)", "(X ^ Y)", "(X >> N)", "(X >> N / 3)", "(X / N)",
		"(int)((unsigned)X << N)", "(int)((unsigned)X >> N)", "(int)((unsigned)X / N)", "(X < Y)", "(X == Y)", "((unsigned)X > (unsigned)Y)",
		"__builtin_abs(X >> 1)", "least(X, Y)", "most(X, Y)", "(int)below(X, Y)", "(u8[i] > N ? X : Y)", "(uint8_t)X", "(int8_t)X", "(int16_t)X",
	))
}

func TestNarrowLanesGiveTheSameBits(t *testing.T) {
	const loops = 32
	compiler := clangtest.Find(t)
	for seed, features := range []string{"", "+avx", "+avx512bw,+avx512vl"} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		var body strings.Builder
		for k := range loops {
			fmt.Fprintf(&body, "for (int i = 0; i < n; i++) %s[%d][i] = %s;\nopaque();\n", []string{"narrow", "wider"}[k%3/2], k, pixelExpression(r, 1+r.IntN(4)))
		}
		dir := t.TempDir()
		source := filepath.Join(dir, "pixels.c")
		text := strings.ReplaceAll(pixelKernel, "LOOPS", body.String())
		if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "harness.h"), must(os.ReadFile("../testdata/kernels/harness.h")), 0o666); err != nil {
			t.Fatal(err)
		}
		original := must(clang.EmitIR(t.Context(), compiler, source, "-fwrapv", "-w"))
		options := pipeline.Options{Strict: true}
		options.Optimize.ProcessUnprofitable, options.Extract.Target = true, jscop.TargetOf("", "", features)
		optimized := must(pipeline.Run(must(ir.Parse(source, original)), options)).Module.String()
		if narrowed := strings.Count(optimized, fmt.Sprintf("add <%d x i16>", options.Extract.Target.VectorBits/8)); narrowed == 0 {
			t.Errorf("seed %d: no sum was narrowed", seed)
		}
		hash := clangtest.KernelHasher(t, source)
		if want, got := hash(original, "-O0"), hash([]byte(optimized), "-O0"); got != want {
			t.Errorf("seed %d: the results hash to %s, want %s, for\n%s", seed, got, want, &body)
		}
	}
}

const pixelKernel = `#include <stdint.h>
enum { N = 4099 };
void opaque(void);
static int least(int x, int y) { return x < y ? x : y; }
static int most(int x, int y) { return x > y ? x : y; }
static unsigned below(unsigned x, unsigned y) { return x < y ? x : y; }
void kernel(int n, uint8_t *u8, int8_t *s8, uint16_t *u16, int16_t *s16, uint8_t narrow[][N], int16_t wider[][N]) {
LOOPS}
#ifdef HARNESS
void opaque(void) {}
static void bench(void) {
  void *u8 = bytes(N, 0, 255), *s8 = bytes(N, 0, 255), *u16 = bytes(2 * N, 0, 255), *s16 = bytes(2 * N, 0, 255);
  RUN(1, N - 2, u8, s8, u16, s16, bytes(64 * N, 0, 0), bytes(128 * N, 0, 0));
}
#endif
`
