// Package polly translates the flags of LLVM's Polly into jscop's options.
package polly

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A rule says what one of Polly's flags becomes.
type rule struct {
	// flag is as the manual shows it. A value in capitals stands for any value.
	flag string
	// options are ours, with the same capitals for the value. There are none if jscop needs no telling.
	options string
	remark  string
}

const always = "always so"

// rules are tried in order. A flag without a value also matches =1 and =true.
var rules = []rule{
	{"-polly", "--codegen=full", "the default, unless only diagnostics are asked for"},
	{"-polly=0", "--codegen=none", ""},
	{"-polly-position=POSITION", "--position=POSITION", "jscop's default is `early`"},
	{"-polly-only-func=REGEXP", "--only-func=REGEXP", ""},
	{"-polly-ignore-func=REGEXP", "--ignore-func=REGEXP", ""},
	{"-polly-debug-func=NAME", "--debug-func=NAME", ""},
	{"-polly-only-scop-detection", "--detect-only", ""},
	{"-polly-process-unprofitable", "--process-unprofitable", ""},

	{"-polly-optimizer=isl", "--optimizer=pluto", "each tool's own scheduler; `--optimizer=isl` imitates Polly's"},
	{"-polly-optimizer=NAME", "--optimizer=NAME", ""},
	{"-polly-reschedule=0", "--optimizer=none", ""},
	{"-polly-run-dce", "--dce", ""},
	{"-polly-loopfusion-greedy", "--fuse=max", ""},
	{"-polly-opt-fusion=HOW", "--fuse=HOW", ""},
	{"-polly-tiling=0", "--no-tiling", ""},
	{"-polly-no-tiling", "--no-tiling", ""},
	{"-polly-tile-sizes=SIZES", "--tile-sizes=SIZES", ""},
	{"-polly-default-tile-size=SIZE", "--tile-sizes=SIZE", ""},
	{"-polly-parallel", "--parallel", "also links the OpenMP runtime"},
	{"-polly-parallel-force", "--parallel --process-unprofitable", ""},
	{"-enable-polly-openmp", "--parallel", ""},
	{"-polly-omp-backend=NAME", "", "the code runs on libgomp and on libomp"},

	{"-polly-vectorizer=stripmine", "--vectorizer=polly", ""},
	{"-polly-vectorizer=HOW", "--vectorizer=HOW", ""},
	{"-polly-code-generation=WHAT", "--codegen=WHAT", ""},
	{"-polly-codegen-emit-rtc-print", "--trace-guards", ""},

	{"-polly-export", "--export=DIR", "in jscop's layout and with its names"},
	{"-polly-import", "--import=DIR", "a SCoP needs no file"},
	{"-polly-export-jscop", "--export=DIR", "the name of the pass, as `opt` takes it"},
	{"-polly-import-jscop", "--import=DIR", "likewise"},
	{"-polly-import-jscop-dir=DIR", "", "the `DIR` of those; `.` without it"},
	{"-polly-import-jscop-postfix=P", "--postfix=P", ""},

	{"-polly-report", "--report", ""},
	{"-polly-print-detect", "--report", ""},
	{"-polly-print-ast", "--print-ast", ""},
	{"-polly-optimized-scops", "--explain", ""},
	{"-polly-dot", "--dot", ""},
	{"-polly-dot-only", "--dot-only", ""},
	{"-polly-show", "--dot --view", ""},
	{"-polly-show-only", "--dot-only --view", ""},
	{"-polly-view-cfg", "--dot-after --view", ""},
	{"-polly-dump-before", "--dump-before", ""},
	{"-polly-dump-after", "--dump-after", ""},
	{"-polly-dump-before-file=FILE", "--dump-before-file=FILE", ""},
	{"-polly-dump-after-file=FILE", "--dump-after-file=FILE", ""},

	{"-polly-tiling", "", "done where it pays"},
	{"-polly-2nd-level-tiling", "", "done where it pays"},
	{"-polly-register-tiling", "", "done where it pays"},
	{"-polly-pattern-matching-based-opts", "", "products get register tiles and packing, as other nests do"},
	{"-polly-allow-nonaffine", "", always},
	{"-polly-allow-nonaffine-branches", "", always},
	{"-polly-ast-use-context", "", always},
	{"-polly-detect-keep-going", "", always},
	{"-polly-detect-track-failures", "", always},
	{"-polly-invariant-load-hoisting", "", always},
	{"-polly-run-inliner", "", always},
	{"-polly-use-llvm-names", "", always},
	{"-polly-view-all", "", always},
}

// A Translation is a clang command line taken apart.
type Translation struct {
	Options []string // ours
	Rest    []string // for clang, without anything that would run Polly
	Notices []string // one for each flag that has no counterpart
}

// Translate takes Polly's flags out of clang's arguments.
func Translate(args []string) Translation {
	var t Translation
	var flags []string
	for len(args) > 0 {
		flag, n := pollyFlag(args)
		if n == 0 {
			var more []string
			if rest, ok := withoutLinkerFlags(args[0], &more); ok {
				t.Rest = append(t.Rest, rest)
			}
			flags, n = append(flags, more...), 1
		} else if flag != "" {
			flags = append(flags, flag)
		}
		args = args[n:]
	}
	dir := "."
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(flag, "-polly-import-jscop-dir="); ok {
			dir = cmp.Or(value, ".")
		}
	}
	for _, flag := range flags {
		options, ok := translate(flag, dir)
		if !ok {
			t.Notices = append(t.Notices, flag+" has no counterpart, and is ignored")
		}
		if slices.Equal(options, []string{"--codegen=full"}) {
			t.Options = slices.Concat(options, t.Options) // any other flag knows better
		} else {
			t.Options = append(t.Options, options...)
		}
	}
	return t
}

// carriers are the ways to pass a flag through clang to LLVM, or to load Polly. A * is the flag or the library.
var carriers = [][]string{
	{"-mllvm", "*"}, {"-mllvm=*"}, {"-Xclang", "-mllvm", "-Xclang", "*"}, {"-Xlinker", "-mllvm", "-Xlinker", "*"},
	{"-Xclang", "-load", "-Xclang", "*"}, {"-fplugin=*"}, {"-fpass-plugin=*"},
}

// pollyFlag returns Polly's flag at the head of args and how many words carry it, or 0. The flag is "" for the plugin.
func pollyFlag(args []string) (flag string, words int) {
	for _, carrier := range carriers {
		last := len(carrier) - 1
		if len(args) <= last || !slices.Equal(args[:last], carrier[:last]) {
			continue
		}
		if value, ok := strings.CutPrefix(args[last], strings.TrimSuffix(carrier[last], "*")); ok {
			if strings.HasPrefix(filepath.Base(value), "LLVMPolly.") {
				return "", len(carrier)
			}
			if flag, ok := asFlag(value); ok {
				// LLVM also takes a value from the next -mllvm.
				if n := len(carrier); len(args) >= 2*n && last > 0 && slices.Equal(args[n:n+last], carrier[:last]) &&
					!strings.HasPrefix(args[n+last], "-") && !strings.Contains(flag, "=") {
					return flag + "=" + args[n+last], 2 * n
				}
				return flag, len(carrier)
			}
		}
	}
	return "", 0
}

func asFlag(word string) (flag string, ok bool) {
	flag = "-" + strings.TrimLeft(word, "-")
	name, _, _ := strings.Cut(flag, "=")
	return flag, strings.HasPrefix(word, "-") && slices.Contains(strings.Split(name, "-"), "polly")
}

// withoutLinkerFlags moves Polly's flags out of a -Wl, argument, with which LTO would run it.
func withoutLinkerFlags(arg string, flags *[]string) (rest string, keep bool) {
	list, ok := strings.CutPrefix(arg, "-Wl,")
	if !ok {
		return arg, true
	}
	var kept []string
	for word := range strings.SplitSeq(list, ",") {
		carrier, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if last := len(kept) - 1; last >= 0 && slices.Contains([]string{"mllvm", "plugin-opt"}, strings.TrimLeft(kept[last], "-")) {
			if flag, ok := asFlag(word); ok {
				*flags, kept = append(*flags, flag), kept[:last]
				continue
			}
		} else if flag, ok := asFlag(value); ok && joined && (carrier == "mllvm" || carrier == "plugin-opt") {
			*flags = append(*flags, flag)
			continue
		}
		kept = append(kept, word)
	}
	return "-Wl," + strings.Join(kept, ","), len(kept) > 0
}

func translate(flag, dir string) (options []string, ok bool) {
	name, value, _ := strings.Cut(flag, "=")
	truth := map[string]string{"": "1", "1": "1", "true": "1", "0": "0", "false": "0"}[strings.ToLower(value)]
	for _, r := range rules {
		ruleName, ruleValue, _ := strings.Cut(r.flag, "=")
		isPlaceholder := ruleValue != strings.ToLower(ruleValue)
		switch {
		case ruleName != name:
		case isPlaceholder && r.options == "":
			return nil, true
		case isPlaceholder:
			values := []string{value}
			if strings.HasSuffix(name, "-func") {
				values = strings.Split(value, ",")
			}
			for _, v := range values {
				options = append(options, strings.TrimSuffix(r.options, ruleValue)+v)
			}
			return options, true
		case cmp.Or(ruleValue, "1") == cmp.Or(truth, value):
			for option := range strings.FieldsSeq(r.options) {
				options = append(options, strings.Replace(option, "DIR", dir, 1))
			}
			return options, true
		}
	}
	// Switching off what is off anyway needs no word.
	return nil, truth == "0" && slices.ContainsFunc(rules, func(r rule) bool { return r.flag == name && r.options != "" })
}

// Table returns the translations as a Markdown table, for the manual.
func Table() string {
	var b strings.Builder
	b.WriteString("| Polly, after `-mllvm` | jscop | |\n|---|---|---|\n")
	for _, r := range rules {
		options := "nothing"
		if r.options != "" {
			options = "`" + r.options + "`"
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", r.flag, options, r.remark)
	}
	return b.String()
}
