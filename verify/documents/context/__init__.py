"""What a step may assume: the `sorts` of its names, the `facts` of the page, `conventions` and named `densities`."""
