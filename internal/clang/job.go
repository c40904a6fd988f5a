package clang

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A job is one program that the driver would run, with its arguments.
type job []string

// A plan is the answer of "clang -###".
type plan struct {
	jobs     []job
	banner   string // the version and so on, which only -v shows
	warnings string // the driver's own
	// usable is false if the driver refused the command line, or we cannot run its jobs as printed.
	usable bool
}

var (
	diagnostic = regexp.MustCompile(`\b(warning|error|note|remark): `)
	complaint  = regexp.MustCompile(`\b(warning|error): `)
	linker     = regexp.MustCompile(`(^|-)(ld|ld64|lld|mold|collect2|gcc|link|wasm-ld|wrapper)($|[.-])`)
)

func parsePlan(text string) plan {
	p := plan{usable: true}
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var j job
			for strings.HasPrefix(text, ` "`) {
				var word string
				word, text = nextWord(text[1:])
				j = append(j, word)
			}
			p.jobs, text = append(p.jobs, j), strings.TrimLeft(text, "\r\n")
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case strings.Contains(line, "error: "), strings.Contains(line, "passed via response file"):
			p.usable = false
		case diagnostic.MatchString(line):
			p.warnings += line + "\n"
		case strings.TrimSpace(line) != "(in-process)":
			p.banner += line + "\n"
		}
	}
	return p
}

var codeActions = []string{"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}

func (j job) isFrontEnd() bool { return len(j) > 4 && j[1] == "-cc1" }

func (j job) isLink() bool { return linker.MatchString(filepath.Base(j[0])) }

// generatesCode reports whether the job takes a program through LLVM's passes for the host.
func (j job) generatesCode() bool {
	return j.isFrontEnd() && j.has(codeActions...) && j[len(j)-3] == "-x" && j.value("-o") != "" &&
		!j.has("-disable-llvm-passes", "-disable-llvm-optzns", "-fthinlto-index=", "-fcuda-is-device",
			"-fopenmp-is-device", "-fopenmp-is-target-device", "-fsycl-is-device", "-fembed-offload-object=",
			"-fembed-bitcode=", "-print-pipeline-passes")
}

func (j job) input() string { return j[len(j)-1] }

// inputPath is the input as we must open it: -working-directory applies to clang alone.
func (j job) inputPath() string {
	if filepath.IsAbs(j.input()) {
		return j.input()
	}
	return filepath.Join(j.value("-working-directory"), j.input())
}

// level is the job's optimization level: "0", "1", "2", "3", "s", "z" or "g".
func (j job) level() string {
	level := "0"
	for _, arg := range j {
		if l, ok := strings.CutPrefix(arg, "-O"); ok && (len(l) == 1 || l == "fast") {
			level = l
		}
	}
	if level == "fast" || level > "3" && level <= "9" {
		return "3"
	}
	return level
}

func (j job) unrolls() bool {
	return j.has("-funroll-loops") || !j.has("-fno-unroll-loops") && !strings.ContainsAny(j.level(), "1g")
}

// matches compares an argument with a flag. A flag that ends in "=" takes any value.
func matches(arg string, flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		return arg == flag || strings.HasSuffix(flag, "=") && strings.HasPrefix(arg, flag)
	})
}

func (j job) has(flags ...string) bool {
	return slices.ContainsFunc(j, func(arg string) bool { return matches(arg, flags) })
}

// values returns the argument after each use of flag.
func (j job) values(flag string) []string {
	var values []string
	for i := 1; i < len(j); i++ {
		if j[i-1] == flag {
			values = append(values, j[i])
		}
	}
	return values
}

func (j job) value(flag string) string {
	if values := j.values(flag); values != nil {
		return values[len(values)-1]
	}
	return ""
}

func (j job) without(flags ...string) job {
	return slices.DeleteFunc(slices.Clone(j), func(arg string) bool { return matches(arg, flags) })
}

// withoutPairs drops flags together with the value that follows each.
func (j job) withoutPairs(flags ...string) job {
	var kept job
	for i := 0; i < len(j); i++ {
		if slices.Contains(flags, j[i]) {
			i++
		} else {
			kept = append(kept, j[i])
		}
	}
	return kept
}

// with adds arguments to a front-end job, in front of its closing "-x LANGUAGE INPUT".
func (j job) with(args ...string) job {
	return slices.Concat(j[:len(j)-3], args, j[len(j)-3:])
}

func (j job) writing(output string) job { return j.withoutPairs("-o").with("-o", output) }

// withoutSideFiles leaves the files other than the output to another run of the job.
func (j job) withoutSideFiles() job {
	return j.withoutPairs("-dependency-file", "-serialize-diagnostic-file", "-diagnostic-log-file", "-header-include-file").
		without("-fmodule-output=", "-ftime-trace", "-ftime-trace=", "-v", "-H")
}
