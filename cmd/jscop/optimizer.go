package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/pluto"
)

// optimizerFlags are the options of the scheduling step, which schedule, opt and cc share.
func optimizerFlags() []cli.Flag {
	return inCategory("Scheduling",
		choiceFlag("optimizer", "the `NAME` of the scheduler", "pluto", "isl", "pocc", "none"),
		&cli.StringFlag{Name: "optimizer-cmd", Usage: "let the program `CMD` schedule each SCoP"},
		choiceFlag("fuse", "`HOW` eagerly to fuse loops", "smart", "min", "max"),
		switchFlag("parallel", "run outer loops on several threads, through OpenMP"),
		switchFlag("process-unprofitable", "generate new code even where the cost model sees no gain"),
		switchFlag("dce", "skip the statement instances whose results are never used"),
		&cli.StringFlag{Name: "tile-sizes", Usage: "cache tile `SIZES`, outermost first, such as 32,64"},
		&cli.StringFlag{Name: "outer-tile-sizes", Usage: "the `SIZES` of a second level of tiles"},
		switchFlag("diamond", "give stencils diamond-shaped tiles"),
		switchFlag("no-tiling", "do not tile loops"),
		switchFlag("explain", "give the reasons for each decision"),
	)
}

func optimizerOptions(c *cli.Context) (optimize.Options, error) {
	o := optimize.Options{
		Optimizer:           c.String("optimizer"),
		Fuse:                pluto.Fusion(c.String("fuse")),
		Parallel:            c.Bool("parallel"),
		ProcessUnprofitable: c.Bool("process-unprofitable"),
		Explain:             c.Bool("explain"),
		DCE:                 c.Bool("dce"),
		NoTiling:            c.Bool("no-tiling"),
		Diamond:             c.Bool("diamond"),
		Command:             c.String("optimizer-cmd"),
	}
	var err error
	if o.TileSizes, err = tileSizes(c, "tile-sizes"); err == nil {
		o.OuterTileSizes, err = tileSizes(c, "outer-tile-sizes")
	}
	return o, err
}

func tileSizes(c *cli.Context, option string) ([]int, error) {
	if !c.IsSet(option) {
		return nil, nil
	}
	const maxTile = 1 << 20
	var sizes []int
	for word := range strings.SplitSeq(c.String(option), ",") {
		size, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || size < 1 || size > maxTile {
			return nil, usageError(c, fmt.Errorf("--%s needs numbers from 1 to %d, not %q", option, maxTile, word))
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// inCategory puts options under a heading in the help.
func inCategory(heading string, flags ...cli.Flag) []cli.Flag {
	for _, f := range flags {
		switch f := f.(type) {
		case *cli.BoolFlag:
			f.Category = heading
		case *cli.StringFlag:
			f.Category = heading
		case choice:
			f.Category = heading
		case *cli.StringSliceFlag:
			f.Category = heading
		}
	}
	return flags
}
