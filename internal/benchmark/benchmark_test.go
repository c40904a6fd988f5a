package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang/clangtest"
)

func TestReport(t *testing.T) {
	all := results{setup{"A <chip>", "clang 22", "-O3", "large", 1}, map[string]row{
		"gemm": {
			{Contender: reference, Seconds: 8}, {Contender: subject, Seconds: 1}, {Contender: yardstick, Seconds: 0.9},
			{Contender: "Polly", Seconds: 4}, {Contender: "Polly early", Seconds: 2, Differs: true},
		},
		"lu": {
			{Contender: reference, Seconds: 0.002}, {Contender: subject, Seconds: 0.001},
			{Contender: "Polly", Seconds: 0.004}, {Contender: "Polly early", Error: "crashed"},
		},
	}}
	table := all.markdown()
	for _, want := range []string{
		"A <chip>, clang 22",
		"| gemm | 8 s | 2 s (!) | 1 s | 8.00x | 2.00x |",
		"| lu | 2 ms | 4 ms | 1 ms | 2.00x | 2.00x |",
		"| **4.00x** | **2.00x** |",
		"jscop reaches 90% of its speed",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("the table lacks %q:\n%s", want, table)
		}
	}
	var plot struct {
		Circles []struct{} `xml:"circle"`
		Texts   []string   `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(all.plot()), &plot); err != nil {
		t.Fatal(err)
	}
	if want := 3 + 3 + 2 + 2; len(plot.Circles) != want || !strings.HasPrefix(plot.Texts[1], "A <chip>") {
		t.Errorf("got %d dots, want %d, and the texts %q", len(plot.Circles), want, plot.Texts)
	}
}

func TestDriftCancels(t *testing.T) {
	if got := steady([]float64{1, 3, 0.5}, []float64{2, 6, 4}); got != 2 {
		t.Errorf("got %v, want half of the reference's median, 2", got)
	}
}

// TestWrongResultsFail stands a script in for jscop, first as plain clang and then as a compiler that is wrong.
func TestWrongResultsFail(t *testing.T) {
	compiler, dir := clangtest.Find(t), t.TempDir()
	script := filepath.Join(dir, "compiler")
	race := func(flags string) (string, error) {
		if err := os.WriteFile(script, []byte("#!/bin/sh\nshift 2\nexec \"$@\" "+flags+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
		var table strings.Builder
		err := run(t.Context(), []string{
			"-dir", "../../testdata/kernels", "-cache", dir, "-jscop", script, "-clang", compiler, "-cflags", "-O1",
			"-no-polly", "-size", "tiny", "-runs", "2", "-results", filepath.Join(dir, "results.json"), "gesummv",
		}, &table, t.Output())
		return table.String(), err
	}
	if table, err := race(""); err != nil || !strings.Contains(table, "| gesummv |") {
		t.Errorf("%s\n%v", table, err)
	}
	if _, err := race("-Ddouble=float"); err == nil || !strings.Contains(err.Error(), "gesummv: ") {
		t.Errorf("a wrong compiler passed: %v", err)
	}
}
