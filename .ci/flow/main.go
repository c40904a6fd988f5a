// Command flow solves a dataflow problem in isl's .ai format, and prints the five results for
// flow-judge.c to compare with libisl's.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
)

var topLevelKey = regexp.MustCompile(`(?m)^\w+:`)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = isl.Solve(isl.Budget{}, func(sv *isl.Solver) error { return solve(sv, string(text)) })
	}
	if err != nil {
		log.Fatal(err)
	}
}

func solve(sv *isl.Solver, text string) (err error) {
	var p isl.FlowProblem
	fields := map[string]*isl.UnionMap{
		"sink:": &p.Sinks, "must_source:": &p.MustSources, "may_source:": &p.MaySources,
		"kill:": &p.Kills, "schedule_map:": &p.Schedule,
	}
	values := topLevelKey.Split(text, -1)[1:]
	for i, key := range topLevelKey.FindAllString(text, -1) {
		if key == "schedule:" {
			tree, err := schedule.Parse(values[i])
			if err != nil {
				return err
			}
			p.Schedule = tree.Map(sv)
		} else if *fields[key], err = isl.ParseUnionMap(strings.Trim(values[i], " \n\"")); err != nil {
			return err
		}
	}
	r := sv.Flow(p)
	fmt.Printf("%v\n%v\n%v\n%v\n%v\n", r.Must, r.May, r.Full, r.MustNoSource, r.MayNoSource)
	return nil
}
