// Package client calls a coordinator with Go values.
//
// A worker's calls are made once, and Transient says whether to make them again.
// Researchers' and operators' calls are repeated until the client's patience runs out.
package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"time"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/rpc/api"
)

// retryPause is the wait before a call is made again.
const retryPause = 200 * time.Millisecond

// A Client calls a coordinator's services, over the network or within this process.
type Client struct {
	Work    api.WorkServiceClient
	Jobs    api.JobServiceClient
	Cluster api.ClusterServiceClient

	http     *http.Client
	patience time.Duration
}

// Options say how to reach a cluster.
type Options struct {
	// Addresses are the host:port of one or more replicas.
	Addresses []string
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Token is a researcher's. It is sent only over TLS.
	Token string
	// Patience is how long a researcher's or operator's call is repeated while the cluster is unavailable.
	Patience time.Duration
}

// Dial returns a client that moves on to the next address whenever one fails. It makes no call.
func Dial(options Options) (*Client, error) {
	transport, err := newFailover(options)
	if err != nil {
		return nil, err
	}
	return newClient(transport, options.Patience), nil
}

// InProcess returns a client of a coordinator's handler.
func InProcess(handler http.Handler) *Client { return newClient(handlerTransport{handler}, 0) }

func newClient(transport http.RoundTripper, patience time.Duration) *Client {
	const url = "http://coordinator" // the transport knows better
	web := &http.Client{Transport: transport}
	options := connect.WithClientOptions(
		connect.WithAcceptCompression("gzip", nil, nil), // most messages are small, and the leader's CPU is scarce
		connect.WithInterceptors(connect.UnaryInterceptorFunc(classifying)),
	)
	return &Client{
		Work:    api.NewWorkServiceClient(web, url, options),
		Jobs:    api.NewJobServiceClient(web, url, options),
		Cluster: api.NewClusterServiceClient(web, url, options),
		http:    web, patience: patience,
	}
}

// Close drops the connections that are not in use.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Transient reports whether a failed call is worth making again.
func Transient(err error) bool {
	code := connect.CodeOf(err)
	return code == connect.CodeUnavailable || code == connect.CodeDeadlineExceeded
}

// BadRequest reports whether the caller is at fault: its credentials, its release or what it asked for.
func BadRequest(err error) bool {
	switch connect.CodeOf(err) {
	case connect.CodeInvalidArgument, connect.CodeNotFound, connect.CodeAlreadyExists, connect.CodeFailedPrecondition,
		connect.CodeResourceExhausted, connect.CodeUnauthenticated, connect.CodePermissionDenied:
		return true
	}
	return false
}

func classifying(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		response, err := next(ctx, request)
		return response, classify(ctx, err)
	}
}

// classify makes a broken connection transient. Connect gives it various codes, by where it broke.
func classify(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok || ctx.Err() != nil {
		return err
	}
	switch failure.Code() {
	case connect.CodeUnauthenticated, connect.CodePermissionDenied, connect.CodeUnimplemented,
		connect.CodeResourceExhausted:
		return err
	case connect.CodeCanceled:
	default:
		if connect.IsWireError(err) {
			return err
		}
	}
	if unreached, ok := errors.AsType[unreachable](err); ok {
		return connect.NewError(connect.CodeUnavailable, unreached)
	}
	return connect.NewError(connect.CodeUnavailable, failure.Unwrap())
}

// retry repeats a call until it is answered or refused, or has failed for all of the client's patience.
func (c *Client) retry(ctx context.Context, call func() error) error {
	err := call()
	deadline := time.Now().Add(c.patience)
	for Transient(err) && c.patience > 0 {
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after %v: %w", c.patience, err)
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return ctx.Err()
		}
		err = call()
	}
	return err
}

// unary is retry for a call with one request and one response.
func unary[Request, Response any](
	ctx context.Context, c *Client, call func(context.Context, Request) (Response, error), request Request,
) (Response, error) {
	var response Response
	err := c.retry(ctx, func() (err error) {
		response, err = call(ctx, request)
		return err
	})
	return response, err
}
