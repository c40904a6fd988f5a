package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jscop/jscop/internal/experiment"
)

type setup struct {
	Processor string `json:"processor"`
	Compiler  string `json:"compiler"`
	Flags     string `json:"flags"`
	Size      string `json:"size"`
	Threads   int    `json:"threads"`
}

func (s setup) String() string {
	threads := "one thread"
	if s.Threads > 1 {
		threads = fmt.Sprint(s.Threads, " threads")
	}
	return fmt.Sprintf("%s, %s, %s, %s sizes, %s", s.Processor, s.Compiler, s.Flags, s.Size, threads)
}

type results struct {
	setup   `json:",inline"`
	Kernels map[string]row `json:"kernels"`
}

// A row is what each contender did on one kernel.
type row []cell

type cell struct {
	Contender      string  `json:"contender"`
	CompileSeconds float64 `json:"compile_seconds"`
	Seconds        float64 `json:"seconds,omitzero"`
	Differs        bool    `json:"differs,omitzero"` // from the reference's results
	Error          string  `json:"error,omitempty"`
}

func (r row) of(contender string) cell {
	if i := slices.IndexFunc(r, func(c cell) bool { return c.Contender == contender }); i >= 0 {
		return r[i]
	}
	return cell{}
}

// bestPolly returns the fastest of Polly's settings, even if its results differ, or the zero cell.
func (r row) bestPolly() (best cell) {
	for _, c := range r {
		if isPolly(c.Contender) && c.Seconds > 0 && (best.Seconds == 0 || c.Seconds < best.Seconds) {
			best = c
		}
	}
	return best
}

// speedup returns how many times faster c is than base, or 0 if one of them has no time.
func speedup(c, base cell) float64 {
	if c.Seconds == 0 {
		return 0
	}
	return base.Seconds / c.Seconds
}

func (r row) overClang() float64 {
	if r.of(subject).Differs {
		return 0
	}
	return speedup(r.of(subject), r.of(reference))
}

func (r row) pollyOverClang() float64 { return speedup(r.bestPolly(), r.of(reference)) }

func (r row) overRivals() float64 { return r.overClang() / max(r.pollyOverClang(), 1) }

// mean returns the geometric mean of a ratio over the kernels that have it.
func (all results) mean(of func(row) float64) float64 {
	sum, count := 0.0, 0.0
	for _, name := range all.names() {
		if value := of(all.Kernels[name]); value > 0 {
			sum, count = sum+math.Log(value), count+1
		}
	}
	if count == 0 {
		return 0
	}
	return math.Exp(sum / count)
}

func (all results) names() []string { return slices.Sorted(maps.Keys(all.Kernels)) }

// faults are the failures of jscop and of the reference. Polly's only show in the table.
func (all results) faults() error {
	var faults []error
	for _, name := range all.names() {
		for _, c := range []cell{all.Kernels[name].of(reference), all.Kernels[name].of(subject)} {
			if c.Error != "" {
				faults = append(faults, fmt.Errorf("%s: %s: %s", name, c.Contender, c.Error))
			} else if c.Differs {
				faults = append(faults, fmt.Errorf("%s: the results of %s differ from those of clang's first run", name, c.Contender))
			}
		}
	}
	return errors.Join(faults...)
}

func ratio(value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", value)
}

func (c cell) String() string {
	switch {
	case c.Error != "":
		return "failed"
	case c.Seconds == 0:
		return "-"
	case c.Differs:
		return experiment.Time(c.Seconds) + " (!)"
	}
	return experiment.Time(c.Seconds)
}

func (all results) markdown() string {
	var text strings.Builder
	line := func(cells ...string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	fmt.Fprintf(&text, "%v.\n\n", all.setup)
	line("Kernel", "clang", "Best Polly", "jscop", "Over clang", "Over the best rival")
	text.WriteString("|---|--:|--:|--:|--:|--:|\n")
	var contenders, notes []string
	total, longest, anyDiffers := map[string]float64{}, map[string]float64{}, false
	for _, name := range all.names() {
		r := all.Kernels[name]
		line(name, r.of(reference).String(), r.bestPolly().String(), r.of(subject).String(), ratio(r.overClang()), ratio(r.overRivals()))
		anyDiffers = anyDiffers || r.bestPolly().Differs || r.of(subject).Differs
		for _, c := range r {
			if c.Contender == yardstick {
				notes = append(notes, scale(name, r))
				continue
			}
			if !slices.Contains(contenders, c.Contender) {
				contenders = append(contenders, c.Contender)
			}
			total[c.Contender], longest[c.Contender] = total[c.Contender]+c.CompileSeconds, max(longest[c.Contender], c.CompileSeconds)
		}
	}
	line(fmt.Sprintf("**Geometric mean of %d**", len(all.Kernels)), "", "", "",
		"**"+ratio(all.mean(row.overClang))+"**", "**"+ratio(all.mean(row.overRivals))+"**")
	if anyDiffers {
		notes = append(notes, "(!) marks results whose bits differ from clang's.")
	}
	for _, note := range notes {
		fmt.Fprintf(&text, "\n%s\n", note)
	}
	text.WriteString("\n")
	line("Compiler", "Speed over clang", "All compiles", "Longest compile")
	text.WriteString("|---|--:|--:|--:|\n")
	for _, name := range contenders {
		speed := all.mean(func(r row) float64 { return speedup(r.of(name), r.of(reference)) })
		line(name, ratio(speed), experiment.Time(total[name]), experiment.Time(longest[name]))
	}
	return text.String()
}

// scale compares a kernel with the library's routine for it.
func scale(kernel string, r row) string {
	blas := r.of(yardstick)
	if blas.Seconds == 0 {
		return fmt.Sprintf("%s did not run beside %s; is it installed?", yardstick, kernel)
	}
	return fmt.Sprintf("For scale, one thread of %s takes %s for %s: jscop reaches %.0f%% of its speed.",
		yardstick, experiment.Time(blas.Seconds), kernel, 100*speedup(r.of(subject), blas))
}
