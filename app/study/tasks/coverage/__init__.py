"""The task of Xie and Passonneau: which topics describe a site, and how much of it."""
