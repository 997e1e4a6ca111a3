"""The views of every page under a campaign, and of the home page and the manual."""
