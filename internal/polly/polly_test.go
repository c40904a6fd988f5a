package polly

import (
	"strings"
	"testing"
)

func TestTranslate(t *testing.T) {
	for _, c := range []struct{ args, options, rest, notices string }{
		{"-O3 -mllvm -inline-threshold=5 a.c", "", "-O3 -mllvm -inline-threshold=5 a.c", ""},
		{"-mllvm --polly-code-generation=ast -mllvm -polly=true", "--codegen=full --codegen=ast", "", ""},
		{"-mllvm=-polly=false", "--codegen=none", "", ""},
		{"-mllvm -polly-parallel=0 -mllvm -polly-tiling=false", "--no-tiling", "", ""},
		{"-mllvm -polly-only-func=f,g", "--only-func=f --only-func=g", "", ""},
		{"-mllvm -polly-position -mllvm early -c", "--position=early", "-c", ""},
		{"-mllvm -polly-import -mllvm -polly-import-jscop-dir=d", "--import=d", "", ""},
		{"-fpass-plugin=/lib/LLVMPolly.so -fplugin=other.so", "", "-fplugin=other.so", ""},
		{"-Wl,-z,now,-mllvm,-polly -Wl,--plugin-opt=-polly-parallel -Wl,-lpolly", "--codegen=full --parallel", "-Wl,-z,now -Wl,-lpolly", ""},
		{"-mllvm -disable-polly-legality", "", "", "-disable-polly-legality has no counterpart, and is ignored"},
	} {
		got := Translate(strings.Fields(c.args))
		if strings.Join(got.Options, " ") != c.options || strings.Join(got.Rest, " ") != c.rest || strings.Join(got.Notices, "\n") != c.notices {
			t.Errorf("Translate(%s) = %q", c.args, got)
		}
	}
}
