package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// The groups in which "jscop help" lists commands.
const (
	groupCompile = "Compile programs"
	groupFiles   = "Work on JSCoP files"
	groupOther   = "Other"
)

// A command is one of jscop's subcommands.
type command struct {
	name     string
	group    string
	summary  string // one line, in lower case
	details  string
	examples []string // command lines
	// operands is their synopsis, which also fixes their number: "[ORIGINAL] EDITED", "FILE STEP...".
	operands string
	flags    []cli.Flag
	// foreign is set if the command is given its arguments as they are, to pass most of them on.
	foreign bool
	run     cli.ActionFunc
}

var commands []command

// register adds a command to the program. Call it from an init function.
func register(c command) { commands = append(commands, c) }

func (c command) build() *cli.Command {
	description := c.details + "\n\nExamples:\n\n  " + strings.Join(c.examples, "\n  ")
	return &cli.Command{
		Name:            c.name,
		Category:        c.group,
		Usage:           c.summary,
		UsageText:       fmt.Sprintf("jscop %s [options] %s", c.name, c.operands),
		Description:     strings.TrimSpace(description),
		Flags:           c.flags,
		SkipFlagParsing: c.foreign,
		HideHelpCommand: true,
		OnUsageError:    func(ctx *cli.Context, err error, _ bool) error { return usageError(ctx, err) },
		Action: func(ctx *cli.Context) error {
			if err := c.checkOperands(ctx.Args().Slice()); err != nil {
				return usageError(ctx, err)
			}
			return c.run(ctx)
		},
	}
}

func (c command) checkOperands(given []string) error {
	words := strings.Fields(c.operands)
	required := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.HasPrefix(w, "[") })
	switch {
	case len(given) < len(required):
		return fmt.Errorf("missing %s", strings.TrimSuffix(required[len(given)], "..."))
	case len(given) > len(words) && !strings.Contains(c.operands, "..."):
		return fmt.Errorf("unexpected argument %q", given[len(words)])
	}
	return nil
}

// usageError adds to a complaint about the command line where to read more.
func usageError(c *cli.Context, err error) error {
	if c.Command == nil || c.Command.Name == c.App.Name {
		return fmt.Errorf("%w; see \"jscop help\"", err)
	}
	return fmt.Errorf("%w; see \"jscop help %s\"", err, c.Command.Name)
}

// arrange moves a command's options in front of its operands, where urfave/cli wants them.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) < 2 {
		return args, nil
	}
	cmd := app.Command(args[1])
	if cmd == nil || cmd.SkipFlagParsing {
		return args, nil
	}
	flags := append(slices.Clone(cmd.Flags), cli.HelpFlag)
	options, operands := slices.Clone(args[:2]), []string{"--"}
	for rest := args[2:]; len(rest) > 0; {
		word, n := rest[0], 1
		switch {
		case word == "--":
			n = len(rest)
			operands = append(operands, rest[1:]...)
		case word == "-" || !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		default:
			var err error
			if n, err = optionLength(flags, rest); err != nil {
				return nil, fmt.Errorf("%w; see \"jscop help %s\"", err, cmd.Name)
			}
			if n == 0 {
				return nil, unknownOption(cmd, word)
			}
			if word == "-h" || word == "--help" {
				return []string{args[0], "help", cmd.Name}, nil
			}
			options = append(options, rest[:n]...)
		}
		rest = rest[n:]
	}
	return append(options, operands...), nil
}

// optionLength says how many words the option at the head of args takes: 0 if it is not one of flags.
func optionLength(flags []cli.Flag, args []string) (int, error) {
	name, _, joined := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
	i := slices.IndexFunc(flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
	if i < 0 {
		return 0, nil
	}
	if f, ok := flags[i].(cli.DocGenerationFlag); joined || !ok || !f.TakesValue() {
		return 1, nil
	}
	if len(args) == 1 {
		return 0, fmt.Errorf("%s needs a value", args[0])
	}
	return 2, nil
}

func unknownOption(cmd *cli.Command, word string) error {
	word, _, _ = strings.Cut(word, "=")
	hint := ""
	if name := strings.TrimLeft(word, "-"); len(name) > 2 {
		if near := cli.SuggestFlag(cmd.Flags, name, false); near != "" {
			hint = " (did you mean " + near + "?)"
		}
	}
	return fmt.Errorf("%s has no option %s%s; see \"jscop help %[1]s\"", cmd.Name, word, hint)
}

// choiceFlag is an option whose value is one of a few words. The first is the default.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	list := strings.Join(choices, ", ")
	return &cli.StringFlag{
		Name: name, Value: choices[0], Usage: usage + ": " + list,
		Action: func(c *cli.Context, value string) error {
			if !slices.Contains(choices, value) {
				return usageError(c, fmt.Errorf("--%s must be one of %s, not %q", name, list, value))
			}
			return nil
		},
	}
}
