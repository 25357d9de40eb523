// Empty, to replace the theme's file of this name. That is half a megabyte of icons, which its font also draws.
