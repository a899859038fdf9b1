//go:build full

package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const patience = 2 * time.Minute

// A Page is the one tab of a browser that ends with the test. A method that fails ends the test.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu               sync.Mutex
	errors, requests []string
}

// Open starts the chromium on PATH. As root, chromedp turns off its sandbox, or it would not start.
func Open(t testing.TB, options ...chromedp.ExecAllocatorOption) *Page {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("install Chromium: ", err)
	}
	options = slices.Concat(chromedp.DefaultExecAllocatorOptions[:], options, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	})
	p := &Page{t: t}
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithListener(p.note))
	t.Cleanup(closeTab)
	p.ctx = tab
	p.check(chromedp.Do(tab)) // the browser lives as long as the context of its first action
	p.Resize(1280, 800)
	return p
}

func (p *Page) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requests = append(p.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		p.errors = append(p.errors, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" && len(e.Args) > 0 {
			p.errors = append(p.errors, e.Args[0].Description+string(e.Args[0].Value))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			p.errors = append(p.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// Errors returns the console's errors so far: exceptions, failed loads and breaches of a security policy.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.errors)
}

// Requests returns the URL of every request so far.
func (p *Page) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v\nThe console has: %q", err, p.Errors())
	}
}

// Run returns the value of any of chromedp's actions.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	p.check(err)
	return value
}

// Call sends the browser a command that chromedp has no action for.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, command, params)
	p.check(err)
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Visit loads a URL.
func (p *Page) Visit(url string) {
	p.t.Helper()
	Run(p, chromedp.Navigate(url))
}

// Resize sets the size of the window.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	Run(p, chromedp.EmulateViewport(width, height))
}

// Text returns what a reader sees of the page.
func (p *Page) Text() string {
	p.t.Helper()
	return Eval[string](p, "document.body.innerText")
}

// Await waits until a JavaScript expression is truthy.
func (p *Page) Await(expression string) {
	p.t.Helper()
	deadline := time.Now().Add(patience)
	for !Eval[bool](p, "Boolean("+expression+")") {
		if time.Now().After(deadline) {
			p.check(fmt.Errorf("gave up waiting for %s on a page that reads:\n%s", expression, p.Text()))
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Screenshot saves the whole page as name.png in the folder TANDEM_SCREENSHOTS, if that is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if dir := os.Getenv("TANDEM_SCREENSHOTS"); dir != "" {
		const lossless = 100
		p.check(os.WriteFile(filepath.Join(dir, name+".png"), Run(p, chromedp.FullScreenshot(lossless)), 0o644))
	}
}
