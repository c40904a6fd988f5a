package main

import (
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

func targetFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "target", DefaultText: "the one that the input names",
		Usage: "tune for `CPU`: sse2, avx2, avx512, neon, native, a name for clang's -march, or a JSON file",
	}
}

// plainTargets need no clang to explain them.
var plainTargets = map[string]struct{ triple, features string }{
	"generic": {}, "sse2": {}, "x86-64": {}, "x86-64-v2": {},
	"avx2": {features: "+avx,+fma"}, "x86-64-v3": {features: "+avx,+fma"},
	"avx512": {features: "+avx512bw,+avx512vl"}, "x86-64-v4": {features: "+avx512bw,+avx512vl"},
	"neon": {triple: "aarch64"},
}

// readTarget returns the processor that --target names, or the zero Target.
func readTarget(c *cli.Context) (jscop.Target, error) {
	name := c.String("target")
	if name == "" {
		return jscop.Target{}, nil
	}
	if t, ok := plainTargets[name]; ok {
		return jscop.TargetOf(t.triple, name, t.features), nil
	}
	if filepath.Ext(name) == ".json" || filepath.Base(name) != name {
		data, err := readInput(c, name)
		if err != nil {
			return jscop.Target{}, err
		}
		return jscop.ParseTarget(name, data)
	}
	t, err := askClangForTarget(c, name)
	if err != nil {
		return t, fmt.Errorf("--target %s: %w", name, err)
	}
	return t, nil
}

// askClangForTarget reads the features of a processor off a function compiled for it.
func askClangForTarget(c *cli.Context, name string) (jscop.Target, error) {
	compiler, err := findClang(c)
	if err != nil {
		return jscop.Target{}, err
	}
	flag := "-mcpu="
	if runtime.GOARCH == "amd64" {
		flag = "-march="
	}
	text, err := clang.Output(c.Context, []byte("void f(void) {}"), compiler, flag+name, "-S", "-emit-llvm", "-o", "-", "-x", "c", "-")
	if err != nil {
		return jscop.Target{}, err
	}
	m, err := ir.Parse(name, text)
	if err != nil {
		return jscop.Target{}, err
	}
	attrs := m.Global("f").Header().Attrs
	cpu, _ := attrs.Value("target-cpu")
	features, _ := attrs.Value("target-features")
	return jscop.TargetOf(m.Triple, cpu, features), nil
}
