"""How the site and its public collections look to the world: to visitors, search engines and other sites."""
