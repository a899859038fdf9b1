//go:build full

package browser

import (
	"context"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
)

// SignIn loads a URL and types a password into the browser's own prompt, once. It cancels any
// further prompt, and returns how many there were in all.
func (p *Page) SignIn(url, password string) int {
	p.t.Helper()
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	var prompts atomic.Int64
	p.check(chromedp.Listen(ctx, func(event any) {
		// A listener must not wait for the browser. An answer that fails shows as a page that does not load.
		switch e := event.(type) {
		case *fetch.EventRequestPaused:
			go func() {
				_, _ = chromedp.Call(ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
			}()
		case *fetch.EventAuthRequired:
			response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
			if prompts.Add(1) == 1 {
				response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Password: password}
			}
			answer := fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response}
			go func() { _, _ = chromedp.Call(ctx, fetch.ContinueWithAuth, answer) }()
		}
	}))
	Call(p, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	p.Visit(url)
	Call(p, fetch.Disable, cdp.Empty{})
	return int(prompts.Load())
}
