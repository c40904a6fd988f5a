// Command islbench times the set engine on a corpus of operations, beside libisl.
//
//	go run ./internal/islbench [--oracle isl_oracle] CORPUS.jsonl[.gz]
//
// A corpus has one case on each line, such as {"op": "lexmin", "args": ["{ [i] : i >= 0 }"]}. The
// time of a case is the best of several runs, each on freshly parsed operands, and covers neither
// parsing nor printing. The oracle is a program that times libisl in the same way.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
)

func main() {
	app := &cli.App{
		Name:            "islbench",
		Usage:           "time set operations, beside libisl",
		ArgsUsage:       "CORPUS.jsonl[.gz]",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "repeat", Value: 3, Usage: "take the best of `N` runs of each case"},
			&cli.StringFlag{Name: "oracle", EnvVars: []string{"ISL_ORACLE"}, Usage: "time libisl with `PROGRAM` (default: isl_oracle, if on PATH)"},
			&cli.StringFlag{Name: "profile", Usage: "write a CPU profile to `FILE`"},
		},
		Action: run,
	}
	if err := app.Run(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "islbench:", err)
		os.Exit(2)
	}
}

func run(c *cli.Context) error {
	if c.NArg() != 1 || c.Int("repeat") < 1 {
		return errors.New("expected one corpus file and a positive --repeat; see --help")
	}
	runtime.GOMAXPROCS(1) // the collector gets no core of its own
	corpus, err := readCorpus(c.Args().First())
	if err != nil {
		return err
	}
	if path := c.String("profile"); path != "" {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	ours, err := measure(corpus, c.Int("repeat"))
	if err != nil {
		return fmt.Errorf("%s:%w", c.Args().First(), err)
	}
	oracle := c.String("oracle")
	if oracle == "" {
		oracle, _ = exec.LookPath("isl_oracle")
	}
	var rival map[string]float64
	if oracle != "" {
		command := exec.CommandContext(c.Context, oracle, "time", strconv.Itoa(c.Int("repeat")))
		command.Stdin, command.Stderr = bytes.NewReader(corpus), c.App.ErrWriter
		table, err := command.Output()
		if err != nil {
			return fmt.Errorf("%s: %w", oracle, err)
		}
		version, rows, _ := strings.Cut(string(table), "\n")
		fmt.Fprintln(c.App.Writer, "beside", version)
		rival = totalsOf(rows)
	}
	report(c.App.Writer, ours, rival)
	return nil
}

func readCorpus(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, ".gz") {
		return data, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(unzipped)
}

// timing sums up the cases of one operation.
type timing struct {
	cases, worstLine int
	total, worst     time.Duration
}

func measure(corpus []byte, repeat int) (map[string]timing, error) {
	timings, line := map[string]timing{}, 0
	for text := range bytes.Lines(corpus) {
		if line++; len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var c testCase
		if err := json.Unmarshal(text, &c); err != nil {
			return nil, fmt.Errorf("%d: %w", line, err)
		}
		best := time.Duration(math.MaxInt64)
		for range repeat {
			elapsed, err := c.time()
			if err != nil {
				return nil, fmt.Errorf("%d: %s: %w", line, c.Op, err)
			}
			best = min(best, elapsed)
		}
		t := timings[c.Op]
		t.cases++
		if t.total += best; best > t.worst {
			t.worst, t.worstLine = best, line
		}
		timings[c.Op] = t
	}
	return timings, nil
}

type testCase struct {
	Op   string   `json:"op"`
	Args []string `json:"args"`
}

func (c testCase) time() (elapsed time.Duration, err error) {
	op, known := findOperation(c.Op)
	if !known || len(c.Args) != op.arity {
		return 0, errors.New("unknown operation, or wrong number of arguments")
	}
	var args [3]operand
	for i, text := range c.Args {
		if args[i].sets, args[i].maps, err = isl.ParseUnion(text); err != nil {
			return 0, err
		}
	}
	start := time.Now()
	err = isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		op.run(sv, args[0], args[1], args[2])
		return nil
	})
	return time.Since(start), err
}

// totalsOf reads the milliseconds of each operation from the oracle's table.
func totalsOf(table string) map[string]float64 {
	totals := map[string]float64{}
	for line := range strings.Lines(table) {
		var name string
		var cases int
		var total float64
		if _, err := fmt.Sscan(line, &name, &cases, &total); err == nil {
			totals[name] = total
		}
	}
	return totals
}

func report(w io.Writer, ours map[string]timing, rival map[string]float64) {
	fmt.Fprintf(w, "%-22s %6s %10s %10s %10s %10s", "op", "cases", "total_ms", "mean_us", "worst_ms", "worst_line")
	if rival != nil {
		fmt.Fprintf(w, " %10s %8s", "libisl_ms", "speedup")
	}
	var cases, kinds int
	var total, logSum float64
	for _, op := range operations {
		t, present := ours[op.name]
		if !present {
			continue
		}
		ms := t.total.Seconds() * 1e3
		cases, total = cases+t.cases, total+ms
		fmt.Fprintf(w, "\n%-22s %6d %10.2f %10.1f %10.2f %10d", op.name, t.cases, ms, ms*1e3/float64(t.cases), t.worst.Seconds()*1e3, t.worstLine)
		if theirs := rival[op.name]; theirs > 0 {
			fmt.Fprintf(w, " %10.2f %8.2f", theirs, theirs/ms)
			kinds, logSum = kinds+1, logSum+math.Log(theirs/ms)
		}
	}
	fmt.Fprintf(w, "\n%-22s %6d %10.2f", "total", cases, total)
	if kinds > 0 {
		fmt.Fprintf(w, " %43.2f %8.2f", rival["total"], rival["total"]/total)
		fmt.Fprintf(w, "\n%-84s %8.2f", "geometric mean", math.Exp(logSum/float64(kinds)))
	}
	fmt.Fprintln(w)
}
