"""Rules for looking back at what agents did, and at what they left behind."""
