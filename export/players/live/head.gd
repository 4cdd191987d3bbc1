@tool
extends RefCounted
## Runs mesh format 2 for flipwire_mesh.gd: controls, machines, memories and rigs. Each export rewrites this file.
##
## Godot refuses an inner class that has the name of a game's own class or autoload, so each here begins with Fw.

const FwData := preload("flipwire_mesh_data.gd")
const FwSurface := preload("flipwire_mesh_surface.gd")
