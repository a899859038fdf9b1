package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	maxThreads = 4096
	// minMemory catches a size that lacks its unit.
	minMemory = 1 << 20
)

// A threadCount is a flag that holds a number of threads.
type threadCount int

func (t *threadCount) Type() string { return "N" }

func (t *threadCount) String() string { return strconv.Itoa(int(*t)) }

func (t *threadCount) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxThreads {
		return fmt.Errorf("give a whole number from 1 to %d", maxThreads)
	}
	*t = threadCount(n)
	return nil
}

// A byteSize is a flag such as 512MB or 4GiB. It is 0 if not given.
type byteSize int64

func (b *byteSize) Type() string { return "SIZE" }

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n < minMemory || n > math.MaxInt64 {
		return errors.New("give a size of at least 1MiB with its unit, such as 512MB or 4GiB")
	}
	*b = byteSize(n)
	return nil
}

func require(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// refuseEmpty catches a required flag that a script has filled from an unset variable.
func refuseEmpty(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil && flag.Value.String() == "" {
			err = errors.Join(err, fmt.Errorf("--%s is empty", flag.Name))
		}
	})
	return err
}

// exactly asks for so many arguments, and shows the command's first example otherwise.
func exactly(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == n {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return fmt.Errorf("name %s, as in: %s", what, example)
	}
}

// fromVariable is the annotation of a flag that readEnvironment has filled.
const fromVariable = "from variable"

// readEnvironment fills each flag that was not given from TANDEM_<FLAG>.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "TANDEM_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if value == "" || flag.Changed {
			return
		}
		if bad := flags.Set(flag.Name, value); bad != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, bad))
		}
		cobra.CheckErr(flags.SetAnnotation(flag.Name, fromVariable, []string{name}))
	})
	return err
}

// wasTyped reports whether a flag is on the command line.
func wasTyped(flag *pflag.Flag) bool { return flag.Changed && flag.Annotations[fromVariable] == nil }
