"""The loop, the boards, their menu and the store."""
