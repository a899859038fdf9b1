package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

func newCertsCommand() *cobra.Command {
	var out string
	var hosts []string
	cmd := &cobra.Command{
		Use:     "certs --out DIR",
		Short:   "Make the certificates and the first token of a new cluster",
		Example: "  tandem certs --out secrets",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := trust.Create(out, hosts); err != nil {
				return usageError(err)
			}
			in := func(name string) string { return filepath.Join(out, name) }
			_, err := fmt.Fprintf(cmd.OutOrStdout(),
				"coordinators: --certs %s --tokens %s\n"+
					"workers:      --certs %s\n"+
					"researchers:  --ca %s --token-file %[2]s\n"+
					"no node needs %[5]s: keep it offline\n",
				in(string(trust.Coordinator)), in(trust.TokensFile), in(string(trust.Worker)),
				in(trust.AuthorityFile), in(trust.AuthorityKeyFile))
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to `DIR`; nothing is ever overwritten")
	cmd.Flags().StringSliceVar(&hosts, "hosts", nil,
		"add the coordinators' `NAMES` or IP addresses, for clients such as curl")
	require(cmd, "out")
	return cmd
}
