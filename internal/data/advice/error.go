package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A message is an error that keeps its format and arguments, so that it can be worded again.
type message struct {
	// error is the message in the words of a plan.
	error
	format string
	args   []any
}

// Errorf is fmt.Errorf for a message that has a Setting, or another such error, among its arguments.
// The arguments must not change afterwards.
func Errorf(format string, args ...any) error {
	return &message{error: fmt.Errorf(format, args...), format: format, args: args}
}

func (m *message) Unwrap() error { return m.error }

// A Wording says how a command shows its errors.
type Wording struct {
	// Setting words each setting.
	Setting func(Setting) string
	// Omit picks the wrappers whose own words are left out, so that only their cause shows. It may be nil.
	Omit func(wrapper error) bool
}

// Apply returns err in this wording, however deeply its advice is wrapped or joined. File names,
// column names and values stay as they are. errors.Is and errors.As still see all of err.
func (w Wording) Apply(err error) error {
	if err == nil {
		return nil
	}
	return &reworded{cause: err, wording: w}
}

type reworded struct {
	cause   error
	wording Wording
}

func (r *reworded) Error() string { return r.wording.text(r.cause) }

func (r *reworded) Unwrap() error { return r.cause }

func (w Wording) text(err error) string {
	switch typed := err.(type) { //nolint:errorlint // the tree is walked one level at a time
	case *message:
		return w.format(typed)
	case *reworded: // the outermost wording wins, since it is nearest to the user
		return w.text(typed.cause)
	case interface{ Unwrap() []error }:
		return w.splice(err.Error(), typed.Unwrap()...)
	}
	cause := errors.Unwrap(err)
	switch {
	case cause == nil:
		return err.Error()
	case w.Omit != nil && w.Omit(err):
		return w.text(cause)
	}
	return w.splice(err.Error(), cause)
}

func (w Wording) format(m *message) string {
	args := slices.Clone(m.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Setting:
			args[i] = w.Setting(arg)
		case error:
			args[i] = w.Apply(arg)
		}
	}
	return fmt.Errorf(m.format, args...).Error()
}

// splice words the text of a wrapper from another package. fmt.Errorf and errors.Join keep no
// format, but their text holds each cause's whole message, in order. Those spans are worded again,
// and the wrapper's own words are copied.
func (w Wording) splice(text string, causes ...error) string {
	var out strings.Builder
	for _, cause := range causes {
		if before, after, found := strings.Cut(text, cause.Error()); found {
			out.WriteString(before + w.text(cause))
			text = after
		}
	}
	return out.String() + text
}
