package terminal

import (
	"strings"
	"testing"
	"time"
)

// screen passes on what is drawn, for as long as someone looks.
type screen chan string

func (s screen) Write(p []byte) (int, error) {
	select {
	case s <- string(p):
	default:
	}
	return len(p), nil
}

func TestALargeFileGetsABarOnATerminal(t *testing.T) {
	out := make(screen, 16)
	show, stop := Reading(out, true)
	defer stop()
	show(25e6, 100e6)
	for deadline := time.After(time.Minute); ; {
		select {
		case text := <-out:
			if strings.Contains(text, "25 MB of 100 MB") {
				return
			}
		case <-deadline:
			t.Fatal("no bar was drawn")
		}
	}
}
