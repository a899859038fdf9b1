// Package protocol is what Tandem and its plugins agree on: a handshake, gRPC services and Arrow files.
package protocol

//go:generate buf generate

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Version is the version of the services and of the files that they name.
const Version = 1

// Handshake lets a plugin tell that Tandem started it. It is no secret.
var Handshake = plugin.HandshakeConfig{MagicCookieKey: "TANDEM_PLUGIN_COOKIE", MagicCookieValue: "tandem"}

// Versions returns the protocols that go-plugin may negotiate. A plugin adds its services in
// register, and the host passes nil.
func Versions(register func(*grpc.Server)) map[int]plugin.PluginSet {
	return map[int]plugin.PluginSet{Version: {"tandem": services{register: register}}}
}

type services struct {
	plugin.NetRPCUnsupportedPlugin
	register func(*grpc.Server)
}

// GRPCServer implements plugin.GRPCPlugin.
func (s services) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	s.register(server)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin.
func (services) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
