package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func init() {
	register(command{
		name:     "completion",
		group:    groupOther,
		summary:  "print a completion script for bash, zsh or fish",
		operands: "SHELL",
		examples: []string{"source <(jscop completion bash)", "jscop completion fish | source"},
		run:      runCompletion,
	})
}

func runCompletion(c *cli.Context) error {
	var script string
	switch shell := c.Args().First(); shell {
	case "bash":
		script = bashCompletion(c.App)
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(c.App)
	case "fish":
		var err error
		if script, err = c.App.ToFishCompletion(); err != nil {
			return err
		}
	default:
		return usageError(c, fmt.Errorf("SHELL must be bash, zsh or fish, not %q", shell))
	}
	return writeOutput(c, []byte(script))
}

const bashTemplate = `_jscop() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if [ "$COMP_CWORD" = 1 ] || [ "${COMP_WORDS[1]}" = help ]; then
    words='%s'
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
%s    esac
  else
    case "${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]}" in
%s    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _jscop jscop
`

func bashCompletion(app *cli.App) string {
	var names []string
	var cases, values strings.Builder
	for _, cmd := range app.VisibleCommands() {
		names = append(names, cmd.Name)
		var options []string
		for _, flag := range cmd.VisibleFlags() {
			options = append(options, "--"+flag.Names()[0])
			if c, ok := flag.(choice); ok {
				fmt.Fprintf(&values, "      '%s --%s') words='%s' ;;\n", cmd.Name, c.Name, strings.Join(c.words, " "))
			}
		}
		fmt.Fprintf(&cases, "      %s) words='%s' ;;\n", cmd.Name, strings.Join(options, " "))
	}
	return fmt.Sprintf(bashTemplate, strings.Join(names, " "), &cases, &values)
}
