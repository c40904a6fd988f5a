package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/suggest"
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
	// separate, if set, tells the command's own options from the words that it passes on as operands.
	separate func(flags []cli.Flag, args []string) (options, operands []string, err error)
	run      cli.ActionFunc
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
func arrange(args []string) ([]string, error) {
	i := slices.IndexFunc(commands, func(c command) bool { return len(args) > 1 && c.name == args[1] })
	if i < 0 {
		return args, nil
	}
	c := commands[i]
	if c.separate == nil {
		c.separate = separateOptions
	}
	options, operands, err := c.separate(c.flags, args[2:])
	if errors.Is(err, flag.ErrHelp) {
		return []string{args[0], "help", c.name}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w; see \"jscop help %s\"", err, c.name)
	}
	return slices.Concat(args[:2], options, []string{"--"}, operands), nil
}

func separateOptions(flags []cli.Flag, args []string) (options, operands []string, err error) {
	for len(args) > 0 {
		word, n := args[0], 1
		switch {
		case word == "--":
			return options, append(operands, args[1:]...), nil
		case word == "-h" || word == "--help" || word == "-help":
			return nil, nil, flag.ErrHelp
		case word == "-" || !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		default:
			if n, err = optionLength(flags, args); err != nil {
				return nil, nil, err
			}
			if n == 0 {
				return nil, nil, unknownOption(flags, word)
			}
			options = append(options, args[:n]...)
		}
		args = args[n:]
	}
	return options, operands, nil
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

func unknownOption(flags []cli.Flag, word string) error {
	word, _, _ = strings.Cut(word, "=")
	var names []string
	for _, f := range flags {
		names = append(names, "--"+f.Names()[0])
	}
	return fmt.Errorf("there is no option %s%s", word, suggest.Hint(word, names))
}

// A choice is an option whose value is one of a few words.
type choice struct {
	*cli.StringFlag
	words []string
}

// choiceFlag makes a choice. The first word is the default.
func choiceFlag(name, usage string, words ...string) choice {
	list := strings.Join(words, ", ")
	return choice{words: words, StringFlag: &cli.StringFlag{
		Name: name, Value: words[0], Usage: usage + ": " + list,
		Action: func(c *cli.Context, value string) error {
			if !slices.Contains(words, value) {
				return usageError(c, fmt.Errorf("--%s must be one of %s, not %q", name, list, value))
			}
			return nil
		},
	}}
}
