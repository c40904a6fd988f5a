// Command schedule compares jscop's scheduler with libisl's on .sc and .jscop files. It fails if a
// schedule is invalid, or if some statement's first band is not as deep as libisl's.
//
//	cc -O2 -o isl_schedule .ci/schedule/isl_schedule.c -lisl
//	go run .ci/schedule/main.go [-pluto] ./isl_schedule FILE...
//
// For a .sc file the depth is the number of the band's members. For a .jscop file, where the two
// may fuse differently, it is the number of the statement's own loops that the band spans.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/classic"
)

var usePluto = flag.Bool("pluto", false, "schedule .jscop files with Pluto's heuristics instead of isl's")

// A job is one problem, as both schedulers take it.
type job struct {
	options, parts []string
	solve          func(*isl.Solver) (*schedule.Tree, error)
	byRank         bool
}

func main() {
	flag.Parse()
	failed := false
	var ours, theirs time.Duration
	for _, path := range flag.Args()[1:] {
		j, err := readJob(path)
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		own, other, faults := j.compare(flag.Arg(0))
		if failed = failed || faults != nil; other == 0 && faults == nil {
			fmt.Printf("%-32s %8.2f ms, libisl did not finish\n", filepath.Base(path), own.Seconds()*1e3)
			continue
		}
		ours, theirs = ours+own, theirs+other
		fmt.Printf("%-32s %8.2f ms, libisl %8.2f ms  %s\n", filepath.Base(path), own.Seconds()*1e3, other.Seconds()*1e3, strings.Join(faults, "; "))
	}
	fmt.Printf("total %.1f ms, libisl %.1f ms: %.1f times as fast\n", ours.Seconds()*1e3, theirs.Seconds()*1e3, float64(theirs)/float64(ours))
	if failed {
		os.Exit(1)
	}
}

func readJob(path string) (job, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return job{}, err
	}
	if filepath.Ext(path) == ".sc" {
		c, err := classic.ParseConstraints(string(data))
		options := regexp.MustCompile(`--(no-)?schedule-\S+`).FindAllString(string(data), -1)
		return job{options: options, parts: []string{"constraints", string(data)}, solve: c.Schedule}, err
	}
	file, err := jscop.Parse(path, data)
	if err != nil {
		return job{}, err
	}
	var domains []isl.Set
	var reads, writes, order []isl.Map
	for _, s := range file.Scop.Statements {
		domains, order = append(domains, s.Domain), append(order, s.Schedule)
		for _, a := range s.Accesses {
			if a.IsWrite() {
				writes = append(writes, a.Relation)
			} else {
				reads = append(reads, a.Relation)
			}
		}
	}
	return job{
		parts: []string{
			"scop", file.Scop.Context.String(), isl.UnionOfSets(domains...).String(),
			isl.UnionOfMaps(reads...).String(), isl.UnionOfMaps(writes...).String(), isl.UnionOfMaps(order...).String(),
		},
		solve: func(sv *isl.Solver) (*schedule.Tree, error) {
			bands, err := classic.FindBands(sv, file.Scop, classic.Options{ISL: !*usePluto})
			if err != nil {
				return nil, err
			}
			return bands.Tree(sv), nil
		},
		byRank: true,
	}, nil
}

// compare returns the best of three times for each scheduler, and what is wrong with jscop's answer.
func (j job) compare(rival string) (ours, theirs time.Duration, faults []string) {
	ours = time.Hour
	var text string
	for range 3 {
		if err := isl.Solve(isl.Budget{Steps: 1e9}, func(sv *isl.Solver) error {
			start := processorTime()
			tree, err := j.solve(sv)
			if ours = min(ours, processorTime()-start); err == nil {
				text = tree.Format(sv)
			}
			return err
		}); err != nil {
			return ours, 0, []string{err.Error()}
		}
	}
	command := exec.Command(rival, j.options...)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(append(j.parts, text, ""), "\x00")), os.Stderr
	output, err := command.Output()
	if string(output) == "valid\n" {
		return ours, 0, nil
	} else if err != nil {
		return ours, 0, []string{err.Error()}
	}
	answer := strings.NewReader(string(output))
	var verdict, statement string
	if _, err := fmt.Fscan(answer, &verdict, &theirs); err != nil || verdict != "valid" {
		faults = append(faults, "INVALID")
	}
	for {
		var members, rank [2]int
		if _, err := fmt.Fscan(answer, &statement, &members[0], &rank[0], &members[1], &rank[1]); err != nil {
			return ours, theirs * time.Microsecond, faults
		}
		depth := members
		if j.byRank {
			depth = rank
		}
		if depth[0] < depth[1] {
			faults = append(faults, fmt.Sprintf("%s has depth %d, not %d", statement, depth[0], depth[1]))
		}
	}
}

// processorTime is what this process has used, its garbage collector included.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
