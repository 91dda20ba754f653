"""A public ledger of predictions. The command line is the public interface; these modules are not."""
