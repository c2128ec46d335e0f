"""The agent's runs, approvals and tools."""
